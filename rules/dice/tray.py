"""Throws the dice of one line within the limits, and keeps them as they are to be shown."""

from collections.abc import Callable, Iterable

from rules.dice.source import Dice, Die
from rules.errors import InvalidError

MOST_DICE = 1000
MOST_SIDES = 1000

FaceTest = Callable[[int], bool]


def explode(dice: Dice, count: int, sides: int, again: int, room: int = MOST_DICE) -> list[int]:
    """Rolls a pool in which each face of `again` or more adds a die. Returns the faces in the order of rolling.

    Raises InvalidError if the pool grows to more than `room` dice.
    """
    faces: list[int] = []
    while count:
        if len(faces) + count > room:
            raise InvalidError("too_many_dice", most=MOST_DICE)
        new_faces = dice.roll(count, sides)
        faces += new_faces
        count = sum(face >= again for face in new_faces)
    return faces


def check_handful(count: int, sides: int) -> None:
    """Raises InvalidError if the sides are out of range, or the number of dice is negative."""
    if not 1 <= sides <= MOST_SIDES:
        raise InvalidError("too_many_sides", most=MOST_SIDES)
    if count < 0:
        raise InvalidError("negative_dice")


class Tray:
    """A tray collects the dice that one line throws."""

    def __init__(self, source: Dice) -> None:
        self.source = source
        self.shown: list[Die] = []

    def throw(self, count: int, sides: int, again: int | None = None) -> list[int]:
        """Rolls some dice and returns their faces. Each face of `again` or more adds a die.

        The caller must then show the faces, because only dice that are shown count toward the limit.
        """
        check_handful(count, sides)
        if again is None:
            again = sides + 1  # No face is this high, so no die is added.
        elif again < 2:
            raise InvalidError("endless_roll")
        room = MOST_DICE - len(self.shown)
        return explode(self.source, count, sides, again, room)

    def show(self, faces: Iterable[int], sides: int, kept: bool = True) -> None:
        for face in faces:
            self.shown.append(Die(sides=sides, face=face, kept=kept))

    def show_and_count_hits(self, faces: list[int], sides: int, is_hit: FaceTest) -> int:
        """Shows the faces with the hits marked as kept, and returns the number of hits."""
        for face in faces:
            self.shown.append(Die(sides=sides, face=face, kept=is_hit(face)))
        return sum(map(is_hit, faces))
