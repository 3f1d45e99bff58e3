"""This module says how an attacker and a target stand on a board. Each game turns that into its own modifiers."""

from dataclasses import dataclass

from rules.board import cells, paths, segments
from rules.board.board_state import BoardState
from rules.board.cells import Cell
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
    """No wall or shut door is between the two."""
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


def _has_cover(board_state: BoardState, attacker_cell: Cell, target_cell: Cell) -> bool:
    """Returns whether the line of fire passes through a cell of cover next to the target.

    The attacker's own cell gives the target no cover.
    """
    cover = board_state.board.cover
    if not cover:
        return False
    line_of_fire = segments.between(attacker_cell, target_cell)
    for dx, dy in paths.DIRECTIONS:
        x = target_cell[0] + dx
        y = target_cell[1] + dy
        if (x, y) == attacker_cell or not cells.has(cover, (x, y)):
            continue
        square = (x * UNIT, y * UNIT, (x + 1) * UNIT, (y + 1) * UNIT)
        if segments.span_in_box(line_of_fire, square):
            return True
    return False


def aim(play: Play, attacker_id: str, target_id: str, at: Cell | None = None) -> Aim | None:
    """Returns how an attacker stands to a target, or None if the encounter has no board.

    A reaction is aimed `at` the cell where the target was when the reaction was earned.
    """
    board_state = board_state_of(play)
    if board_state is None:
        return None
    attacker_cell = board_state.tokens.get(attacker_id)
    if attacker_cell is None:
        return Aim(placed=False)
    target_cell = at or visible_cell_of(play, board_state, target_id)
    if target_cell is None or not board_state.is_on_board(target_cell):
        return Aim()
    return Aim(
        cell=target_cell,
        metres=board_state.distance(attacker_cell, target_cell),
        clear=board_state.sees(attacker_cell, target_cell),
        adjacent=board_state.are_neighbours(attacker_cell, target_cell),
        cover=_has_cover(board_state, attacker_cell, target_cell),
        dark=not cells.has(board_state.lit, target_cell),
    )


def check_no_obstacle(play: Play, obstacle: RuleError | None) -> None:
    """Refuses the attack if there is an obstacle to it, unless the GM is forcing it."""
    if obstacle is not None:
        play.refuse_unless_forced(obstacle.code, **obstacle.values)


def describe_obstacle(play: Play, obstacle: RuleError) -> Text:
    """Returns the sentence with which an attack would be refused, for its preview."""
    return phrase(play.game.words.errors[obstacle.code], **obstacle.values)
