"""Someone points at one spot, but a large token covers several cells. This module says where the token would land."""

from math import dist, floor

from rules.board import cells, footprints, movement, paths
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.views.visible_map import VisibleMap

Point = tuple[float, float]


def _place_round(board_state: BoardState, character_id: str, point: Point, preferred: Cells) -> Cell:
    """Returns the place at which a token covers a point and is best centred on it. A `preferred` one comes first."""
    board = board_state.board
    size = board_state.size_of(character_id)
    cell = footprints.kept_on_board((floor(point[0]), floor(point[1])), 1, board.width, board.height)
    places = footprints.places_touching(cells.single(cell), size)
    places &= footprints.places_within(board_state.everywhere, size)
    present_place = board_state.tokens.get(character_id, cell)

    def distances(place: Cell) -> tuple[float, float]:
        centre = (place[0] + size / 2, place[1] + size / 2)
        return dist(centre, point), dist(place, present_place)

    return min(cells.listed(places & preferred or places), key=distances, default=cell)


def place_to_move_to(visible_map: VisibleMap, mover_id: str, point: Point) -> Cell:
    """Returns where a move to a point is to end. If it can, that is a place to which the mover knows a way."""
    board_state = visible_map.board_state
    if board_state.size_of(mover_id) == 1:
        reachable = 0
    elif visible_map.encounter:
        _, reachable = visible_map.reach()
    else:
        metres = board_state.to_metres(paths.LONGEST)
        reachable = movement.reach(visible_map.play, board_state, mover_id, metres).within(metres)
    return _place_round(board_state, mover_id, point, reachable)


def place_to_put_at(board_state: BoardState, character_id: str, point: Point) -> Cell:
    """Returns where the GM's drag to a point puts a token. If it can, that is a place with no wall through it."""
    size = board_state.size_of(character_id)
    with_room = footprints.places_with_room(board_state.everywhere, board_state.blocked_for(size), size)
    return _place_round(board_state, character_id, point, with_room)


def is_off_centre(board_state: BoardState, character_id: str, point: Point) -> bool:
    """Returns whether a token would have to move to be centred on a point."""
    return _place_round(board_state, character_id, point, preferred=0) != board_state.tokens[character_id]
