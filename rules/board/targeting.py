"""This module says how an attacker and a target stand on a board. Each game turns that into its own modifiers."""

from dataclasses import dataclass

from rules.board import cells, paths, segments
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.segments import UNIT
from rules.board.standing import board_state_of, visible_cell_of
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Text, phrase
from rules.errors import RuleError


@dataclass(frozen=True)
class Aim:
    """An aim is what the board says about one attack.

    For a target that the viewer cannot see, the fields about it keep their defaults, and so give nothing away.
    """

    placed: bool = True
    """The attacker has a token on the board."""
    cell: Cell | None = None
    """This is where the target stands."""
    metres: float = 0
    clear: bool = False
    """The attacker sees the target. No wall or shut door is between them, and darkness does not hide it."""
    adjacent: bool = False
    cover: bool = False
    dark: bool = False
    """No light reaches the target."""

    def obstacle(self, ranged: bool) -> RuleError | None:
        """Returns the error that says why the attack cannot be made, or None if it can."""
        if not self.placed:
            return RuleError("not_on_board")
        if not self.clear:
            return RuleError("no_sight")
        if not ranged and not self.adjacent:
            return RuleError("not_adjacent")
        return None

    @property
    def notes(self) -> tuple[Text, ...]:
        """Returns the labels that are shown beside the target."""
        if self.cell is None or not self.clear:
            return (COMMON_WORDS["out_of_sight"],)
        notes = []
        if self.cover:
            notes.append(COMMON_WORDS["in_cover"])
        if self.dark:
            notes.append(COMMON_WORDS["in_the_dark"])
        return tuple(notes)


def _has_cover(cover: Cells, attacker_cell: Cell, target_cell: Cell) -> bool:
    """Returns whether the line of fire passes through a cell of cover next to the target."""
    line_of_fire = segments.between(attacker_cell, target_cell)
    for dx, dy in paths.DIRECTIONS:
        x = target_cell[0] + dx
        y = target_cell[1] + dy
        if not cells.has(cover, (x, y)):
            continue
        square = (x * UNIT, y * UNIT, (x + 1) * UNIT, (y + 1) * UNIT)
        if segments.span_in_box(line_of_fire, square):
            return True
    return False


def _is_covered(board_state: BoardState, attacker_id: str, seen_cells: Cells, cover: Cells) -> bool:
    """Returns whether the shortest clear line to a target's cells has cover. Of equal lines, the attacker picks."""
    if not cover:
        return False
    lines = []
    for eye in board_state.cells_of(attacker_id):
        for cell in cells.listed(seen_cells & board_state.field_of_view(eye)):
            lines.append((board_state.distance(eye, cell), eye, cell))
    if not lines:
        return False
    least_metres = min(lines)[0]
    shortest_lines = [(eye, cell) for metres, eye, cell in lines if metres == least_metres]
    return all(_has_cover(cover, eye, cell) for eye, cell in shortest_lines)


def _cover_between(board_state: BoardState, attacker_id: str, target_id: str, place: Cell) -> Cells:
    """Returns the cells of cover that may count in an attack. Those that the two of them stand on do not.

    Players read an attack's terms. So if one of the party has a part in it, cover counts as they know it.
    """
    cover = board_state.board.cover
    if attacker_id in board_state.party or target_id in board_state.party:
        own_view = board_state.with_sight_of([attacker_id])
        cover = own_view.believed.board.cover & own_view.known
    stood_on = board_state.area_of(attacker_id) | board_state.area_of(target_id, place)
    return cover & ~stood_on


def cells_in_view(board_state: BoardState, watcher_id: str, target_id: str, place: Cell) -> Cells:
    """Returns the cells of a target at some place that a watcher sees, by any light that the target has there."""
    lit = board_state.lit_with(target_id, place)
    return board_state.area_of(target_id, place) & board_state.view_of(watcher_id, lit)


def seems_in_view(board_state: BoardState, watcher_id: str, target_id: str, place: Cell) -> bool:
    """Returns whether the party must expect a watcher to see a target at some place.

    This goes by the walls that it knows of. It ignores darkness, since the party cannot tell who sees in the dark.
    """
    for eye in board_state.cells_of(watcher_id):
        if any(board_state.seems_clear(eye, cell) for cell in board_state.cells_of(target_id, place)):
            return True
    return False


def aim(play: Play, attacker_id: str, target_id: str, at: Cell | None = None) -> Aim | None:
    """Returns how an attacker stands to a target, or None if the encounter has no board.

    A reaction is aimed `at` the cell where the target was when the reaction was earned.
    """
    board_state = board_state_of(play)
    if board_state is None:
        return None
    if attacker_id not in board_state.tokens:
        return Aim(placed=False)
    place = at or visible_cell_of(play, board_state, target_id)
    if place is None or not board_state.is_on_board(place):
        return Aim()

    seen_cells = cells_in_view(board_state, attacker_id, target_id, place)
    in_sight = board_state.with_sight_of([attacker_id]).in_sight if attacker_id in board_state.party else 0
    if at is None and board_state.is_in(target_id, in_sight):
        # The part of a large target that is under painted fog must tell nothing of the walls and lights there.
        seen_cells &= in_sight
    cover = _cover_between(board_state, attacker_id, target_id, place)
    return Aim(
        cell=place,
        metres=board_state.distance_between(attacker_id, target_id, place),
        clear=seen_cells != 0,
        adjacent=board_state.are_adjacent(attacker_id, target_id, place),
        cover=_is_covered(board_state, attacker_id, seen_cells, cover),
        dark=seen_cells != 0 and not seen_cells & board_state.lit_with(target_id, place),
    )


def check_no_obstacle(play: Play, obstacle: RuleError | None) -> None:
    """Refuses the attack if there is an obstacle to it, unless the GM is forcing it."""
    if obstacle is not None:
        play.refuse_unless_forced(obstacle.code, **obstacle.values)


def describe_obstacle(play: Play, obstacle: RuleError) -> Text:
    """Returns the sentence with which an attack would be refused, for its preview."""
    return phrase(play.game.words.errors[obstacle.code], **obstacle.values)
