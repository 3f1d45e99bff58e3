"""Throws the dice of one line within the limits, and keeps them as they are to be shown."""

from collections.abc import Callable, Iterable

from rules.dice.source import Dice, Die
from rules.errors import InvalidError

MOST_DICE = 1000
MOST_SIDES = 1000

FaceTest = Callable[[int], bool]


def explode(dice: Dice, count: int, sides: int, again: int, room: int = MOST_DICE) -> list[int]:
    """The pool, then the dice it added: one more for each face of `again` or above."""
    faces: list[int] = []
    while count:
        if len(faces) + count > room:
            raise InvalidError("too_many_dice", most=MOST_DICE)
        wave = dice.roll(count, sides)
        faces += wave
        count = sum(face >= again for face in wave)
    return faces


def check_handful(count: int, sides: int) -> None:
    if not 1 <= sides <= MOST_SIDES:
        raise InvalidError("too_many_sides", most=MOST_SIDES)
    if count < 0:
        raise InvalidError("negative_dice")


class Tray:
    def __init__(self, source: Dice) -> None:
        self.source = source
        self.shown: list[Die] = []

    def throw(self, count: int, sides: int, again: int | None = None) -> list[int]:
        """The faces count toward the limit once they are shown."""
        check_handful(count, sides)
        if again is not None and again < 2:
            raise InvalidError("endless_roll")
        return explode(self.source, count, sides, again or sides + 1, MOST_DICE - len(self.shown))

    def show(self, faces: Iterable[int], sides: int, kept: bool = True) -> None:
        self.shown += [Die(sides=sides, face=face, kept=kept) for face in faces]

    def count(self, faces: list[int], sides: int, hit: FaceTest) -> int:
        """Shows the faces with the successes marked, and says how many those are."""
        self.shown += [Die(sides=sides, face=face, kept=hit(face)) for face in faces]
        return sum(map(hit, faces))
