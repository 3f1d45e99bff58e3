"""This module says where a token has room to stand, for putting it on a board or making it larger."""

from rules.board import cells, footprints, paths, segments
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.state import Door

FURTHEST_SPREAD = 40
"""A token is put at most this many half cells from the chosen cell."""


def _free_places(board_state: BoardState, size: int, occupied: Cells) -> Cells:
    """Returns the places at which a token is on the board, on nobody, and has no wall through it."""
    return footprints.places_with_room(board_state.everywhere & ~occupied, board_state.blocked_for(size), size)


def place_over(board_state: BoardState, cell: Cell, size: int, occupied: Cells) -> Cell | None:
    """Returns the free place that covers a cell and is nearest to it, or None if there is none."""
    places = footprints.places_touching(cells.single(cell), size) & _free_places(board_state, size, occupied)
    return min(cells.listed(places), key=lambda place: paths.distance(place, cell, paths.LONG_DIAGONAL), default=None)


def place_near(board_state: BoardState, centre: Cell, size: int, occupied: Cells) -> Cell | None:
    """Returns a free place that covers the nearest cell that can be walked to from `centre`, or None if none does."""
    search = paths.Search(
        start=centre,
        furthest=FURTHEST_SPREAD,
        blocked=board_state.blocked,
        passable=board_state.everywhere,
        rough=0,
        diagonal=paths.LONG_DIAGONAL,
        rough_cost=1,
    )
    cells_with_room = footprints.covered_from(_free_places(board_state, size, occupied), size)
    for ring in search.rings:
        for cell in cells.listed(ring & cells_with_room):
            return place_over(board_state, cell, size, occupied)
    return None


def is_in_doorway(board_state: BoardState, character_id: str, door: Door) -> bool:
    """Returns whether shutting a door would have it run through a token."""
    size = board_state.size_of(character_id)
    if size == 1 or not board_state.is_beside_door(character_id, door):
        return False
    blocked_if_shut = board_state.walls.blocked(board_state.opened - {segments.from_line(door.line)}, size)
    area = board_state.area_of(character_id)
    has_room_now = footprints.places_with_room(area, board_state.blocked_for(size), size) != 0
    return has_room_now and not footprints.places_with_room(area, blocked_if_shut, size)


def kept_on_board(board_state: BoardState, place: Cell, size: int) -> Cell:
    """Returns the nearest place from which a token of this size does not hang over the board's edge."""
    return footprints.kept_on_board(place, size, board_state.board.width, board_state.board.height)
