"""Rolls the three kinds of batch that the dice bot BCDice has. The dice of a batch are judged one by one.

- `5B10>=8` counts the dice that meet a target.
- `5R10[10]>=8` does the same, and adds a die for each face that meets the number in brackets.
- `5U6[6]` throws a die again when it reaches the number in brackets, and adds the new face to it.
"""

import operator
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from rules.dice.tray import FaceTest, Tray, check_handful
from rules.errors import InvalidError

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le, "=<": operator.le, "≤": operator.le, "<": operator.lt,
    ">=": operator.ge, "=>": operator.ge, "≥": operator.ge, ">": operator.gt,
    "=": operator.eq, "==": operator.eq, "<>": operator.ne, "!=": operator.ne, "≠": operator.ne,
}  # fmt: skip


class Handful(NamedTuple):
    """A handful is some dice of one size. `2B6+3B10` has two handfuls."""

    dice: int
    sides: int


class Threshold(NamedTuple):
    """A threshold is a test of a face, such as `>=8`."""

    comparison: str
    number: int

    def is_met(self, face: int) -> bool:
        compare = COMPARISONS[self.comparison]
        return compare(face, self.number)


def count_hits(tray: Tray, handfuls: list[Handful], is_hit: FaceTest) -> int:
    """Rolls a `B` batch, and returns how many of its dice are hits."""
    hits = 0
    for count, sides in handfuls:
        faces = tray.throw(count, sides)
        hits += tray.show_and_count_hits(faces, sides, is_hit)
    return hits


def count_hits_with_extra_dice(tray: Tray, handfuls: list[Handful], target: Threshold | None, again: Threshold) -> int:
    """Rolls an `R` batch, and returns how many of its dice meet the target. With no target, none does.

    Each face that meets `again` adds a die. The added dice are thrown after every handful that is already waiting.
    Raises InvalidError if every face would add a die.
    """
    for count, sides in handfuls:
        check_handful(count, sides)
        if all(again.is_met(face) for face in range(1, sides + 1)):
            raise InvalidError("endless_roll")

    def is_hit(face: int) -> bool:
        return target is not None and target.is_met(face)

    waiting = deque(handfuls)
    hits = 0
    while waiting:
        count, sides = waiting.popleft()
        faces = tray.throw(count, sides)
        hits += tray.show_and_count_hits(faces, sides, is_hit)
        extra_dice = sum(map(again.is_met, faces))
        if extra_dice:
            waiting.append(Handful(extra_dice, sides))
    return hits


def roll_open_ended(tray: Tray, handfuls: list[Handful], again: int, is_hit: FaceTest) -> list[int]:
    """Rolls a `U` batch, and returns the total of each die.

    A die is thrown again and added up for as long as it shows `again` or more.
    """
    totals = []
    for count, sides in handfuls:
        check_handful(count, sides)
        for _ in range(count):
            faces = tray.throw(1, sides, again)
            total = sum(faces)
            tray.show(faces, sides, kept=is_hit(total))
            totals.append(total)
    return totals
