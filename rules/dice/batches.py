"""BCDice's rolls whose dice are read one by one: `B`, `R` and `U`."""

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
    dice: int
    sides: int


class Threshold(NamedTuple):
    comparison: str
    number: int

    def is_met(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)


def count_hits(tray: Tray, handfuls: list[Handful], hit: FaceTest) -> int:
    return sum(tray.count(tray.throw(dice, sides), sides, hit) for dice, sides in handfuls)


def count_with_extra_dice(tray: Tray, handfuls: list[Handful], target: Threshold | None, again: Threshold) -> int:
    """Each face that meets `again` adds a die, thrown once the handfuls before it have been."""
    for dice, sides in handfuls:
        check_handful(dice, sides)
        if all(again.is_met(face) for face in range(1, sides + 1)):
            raise InvalidError("endless_roll")
    waiting, successes = deque(handfuls), 0
    while waiting:
        dice, sides = waiting.popleft()
        faces = tray.throw(dice, sides)
        successes += tray.count(faces, sides, lambda face: target is not None and target.is_met(face))
        if added := sum(map(again.is_met, faces)):
            waiting.append(Handful(added, sides))
    return successes


def open_ended(tray: Tray, handfuls: list[Handful], again: int, hit: FaceTest) -> list[int]:
    """What each die comes to, when it is thrown again and added up for as long as it shows `again` or more."""
    sums = []
    for dice, sides in handfuls:
        check_handful(dice, sides)
        for _ in range(dice):
            faces = tray.throw(1, sides, again)
            tray.show(faces, sides, kept=hit(sum(faces)))
            sums.append(sum(faces))
    return sums
