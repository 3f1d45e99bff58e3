"""How an attacker and a target stand to each other on a board. Each game makes its own terms of that."""

from dataclasses import dataclass

from rules.board import cells, segments
from rules.board.board_state import BoardState, board_state_of, cell_seen
from rules.board.cells import Cell
from rules.board.paths import WAYS
from rules.board.segments import UNIT
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Text, phrase
from rules.errors import RuleError


@dataclass(frozen=True)
class Aim:
    """With nothing known, as for a target that is out of the sender's sight, all of it is at its default."""

    placed: bool = True
    cell: Cell | None = None
    metres: float = 0
    clear: bool = False
    adjacent: bool = False
    cover: bool = False
    dark: bool = False

    def obstacle(self, ranged: bool) -> RuleError | None:
        if not self.placed:
            return RuleError("not_on_board")
        if not self.clear:
            return RuleError("no_sight")
        return None if ranged or self.adjacent else RuleError("not_adjacent")

    @property
    def notes(self) -> tuple[Text, ...]:
        if self.cell is None or not self.clear:
            return (COMMON_WORDS["out_of_sight"],)
        said = {"in_cover": self.cover, "in_the_dark": self.dark}
        return tuple(COMMON_WORDS[word] for word, holds in said.items() if holds)


def _is_covered(ground: BoardState, attacker: Cell, target: Cell) -> bool:
    line = segments.between(attacker, target)
    for dx, dy in WAYS if ground.board.cover else ():
        x, y = target[0] + dx, target[1] + dy
        square = x * UNIT, y * UNIT, (x + 1) * UNIT, (y + 1) * UNIT
        if (x, y) != attacker and cells.has(ground.board.cover, (x, y)) and segments.share_in(line, square):
            return True
    return False


def aim(play: Play, attacker: str, target: str, at: Cell | None = None) -> Aim | None:
    """None without a board. `at` is where the target was when a reaction was earned."""
    ground = board_state_of(play)
    if ground is None:
        return None
    post, cell = ground.tokens.get(attacker), at or cell_seen(play, ground, target)
    if post is None or cell is None or not ground.holds(cell):
        return Aim(placed=post is not None)
    return Aim(
        cell=cell,
        metres=ground.distance(post, cell),
        clear=ground.sees(post, cell),
        adjacent=ground.are_neighbours(post, cell),
        cover=_is_covered(ground, post, cell),
        dark=not cells.has(ground.lit, cell),
    )


def check(play: Play, obstacle: RuleError | None) -> None:
    if obstacle:
        play.limit(False, obstacle.code, **obstacle.values)


def in_words(play: Play, obstacle: RuleError) -> Text:
    return phrase(play.game.words.errors[obstacle.code], **obstacle.values)
