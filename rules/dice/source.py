"""Where faces come from. The rules are handed one of these and never reach for randomness themselves."""

from collections.abc import Sequence
from random import Random

from rules.core.base import View
from rules.errors import InvalidError

ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
ID_LENGTH = 16
MOST_RECORDED = 24


class Die(View):
    """A die as it is shown: `kept` when it counts toward the result."""

    sides: int
    face: int
    kept: bool = True


class Dice:
    def __init__(self, random: Random) -> None:
        self.random = self.ids = random
        self.rolled: list[tuple[int, int]] = []

    def face(self, sides: int) -> int:
        return self.random.randint(1, sides)

    def roll(self, count: int, sides: int) -> list[int]:
        faces = [self.face(sides) for _ in range(count)]
        self.rolled += [(sides, face) for face in faces]
        return faces

    def roll_many(self, count: int, sides: int) -> list[int]:
        """For dice that the log only sums up. Past a few, they are drawn in bulk and left out of the record."""
        if count <= MOST_RECORDED:
            return self.roll(count, sides)
        return Random(self.random.getrandbits(128)).choices(range(1, sides + 1), k=count)

    def sample(self, cards: Sequence[str], count: int) -> list[str]:
        return self.random.sample(cards, count)

    def new_id(self) -> str:
        return "".join(self.ids.choices(ID_LETTERS, k=ID_LENGTH))

    def ignore_rest(self) -> None:
        """Says that faces entered for a roll which turned out needless are no mistake."""

    def take_any_number(self, sides: int) -> None:
        """For a roll whose number of dice is a secret: spare faces are ignored, and missing ones are rolled."""

    @property
    def exhausted(self) -> bool:
        return False

    @property
    def given(self) -> int | None:
        """How many faces were entered, if these are real dice."""
        return None


class EnteredDice(Dice):
    """The faces of real dice, in the order they are asked for. They join the record of the dice they stand in for."""

    def __init__(self, faces: Sequence[int], instead_of: Dice) -> None:
        super().__init__(instead_of.random)
        self.rolled = instead_of.rolled
        self.faces = faces
        self.used = 0
        self.counted = True

    def face(self, sides: int) -> int:
        if self.exhausted:
            if not self.counted:
                return super().face(sides)
            raise InvalidError("too_few_faces", field="faces", given=len(self.faces), sides=sides)
        face = self.faces[self.used]
        if not 1 <= face <= sides:
            raise InvalidError("impossible_face", field="faces", face=face, sides=sides)
        self.used += 1
        return face

    def ignore_rest(self) -> None:
        self.faces = self.faces[: self.used]

    def take_any_number(self, sides: int) -> None:
        for face in self.faces:
            if not 1 <= face <= sides:
                raise InvalidError("impossible_face", field="faces", face=face, sides=sides)
        self.counted = False

    @property
    def exhausted(self) -> bool:
        return self.used == len(self.faces)

    @property
    def given(self) -> int:
        return len(self.faces)

    def check_all_used(self) -> None:
        if self.counted and not self.exhausted:
            raise InvalidError("too_many_faces", field="faces", given=len(self.faces), needed=self.used)
