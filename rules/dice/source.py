"""Supplies the faces of dice. The rules are handed a `Dice`, and never use any other source of randomness."""

from collections.abc import Sequence
from random import Random

from rules.core.base import View
from rules.errors import InvalidError

# The letters and digits that are easy to confuse (l, o, 0 and 1) are left out.
ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
ID_LENGTH = 16
MOST_RECORDED = 24


class Die(View):
    """This is a die as it is shown. It is `kept` if it counts toward the result."""

    sides: int
    face: int
    kept: bool = True


class Dice:
    """These are the server's dice. They also draw cards and make up ids, so that one seed decides everything."""

    def __init__(self, random: Random) -> None:
        self.random = random
        # Ids can be given a generator of their own, so that making one does not change the next roll.
        self.ids = random
        # This records the sides and the face of each die, in the order of rolling.
        self.rolled: list[tuple[int, int]] = []

    def face(self, sides: int) -> int:
        """Returns the face of one die, without recording it."""
        return self.random.randint(1, sides)

    def roll(self, count: int, sides: int) -> list[int]:
        """Rolls some dice, records them, and returns their faces."""
        faces = [self.face(sides) for _ in range(count)]
        self.rolled += [(sides, face) for face in faces]
        return faces

    def roll_many(self, count: int, sides: int) -> list[int]:
        """Rolls dice that the log only sums up. If there are many, they are drawn in bulk and are not recorded."""
        if count <= MOST_RECORDED:
            return self.roll(count, sides)
        # The server's generator may be slow, so it only seeds a fast one.
        fast_random = Random(self.random.getrandbits(128))
        return fast_random.choices(range(1, sides + 1), k=count)

    def sample(self, cards: Sequence[str], count: int) -> list[str]:
        """Returns so many of the cards, drawn at random."""
        return self.random.sample(cards, count)

    def new_id(self) -> str:
        return "".join(self.ids.choices(ID_LETTERS, k=ID_LENGTH))

    # The members below matter only for real dice. They are here so that the rules can use either kind.

    def ignore_rest(self) -> None:
        """Discards the entered faces that are left, because the roll that they were for turned out to be needless."""

    def take_any_number(self, sides: int) -> None:
        """Prepares for a roll whose number of dice is a secret. Spare faces are ignored, and missing ones rolled."""

    @property
    def exhausted(self) -> bool:
        """Tells whether every entered face has been used. The server's dice never run out."""
        return False

    @property
    def given(self) -> int | None:
        """Returns how many faces were entered, or None if these are the server's dice."""
        return None


class EnteredDice(Dice):
    """These are the faces of real dice, which a player typed in. They are handed out in the order of typing.

    They are recorded in the same list as the server's dice, which they stand in for.
    """

    def __init__(self, faces: Sequence[int], instead_of: Dice) -> None:
        super().__init__(instead_of.random)
        self.rolled = instead_of.rolled
        self.faces = faces
        self.used = 0
        self.needs_exact_count = True

    def face(self, sides: int) -> int:
        """Returns the next face. Raises InvalidError if there is none left, or if such a die has no such face."""
        if self.exhausted:
            if self.needs_exact_count:
                raise InvalidError("too_few_faces", field="faces", given=len(self.faces), sides=sides)
            return super().face(sides)
        face = self.faces[self.used]
        _check_face(face, sides)
        self.used += 1
        return face

    def ignore_rest(self) -> None:
        self.faces = self.faces[: self.used]

    def take_any_number(self, sides: int) -> None:
        # The spare faces are checked too, or an error would tell how many of them the roll took.
        for face in self.faces:
            _check_face(face, sides)
        self.needs_exact_count = False

    @property
    def exhausted(self) -> bool:
        return self.used == len(self.faces)

    @property
    def given(self) -> int:
        return len(self.faces)

    def check_all_used(self) -> None:
        """Raises InvalidError if more faces were entered than the command needed."""
        if self.needs_exact_count and not self.exhausted:
            raise InvalidError("too_many_faces", field="faces", given=len(self.faces), needed=self.used)


def _check_face(face: int, sides: int) -> None:
    if not 1 <= face <= sides:
        raise InvalidError("impossible_face", field="faces", face=face, sides=sides)
