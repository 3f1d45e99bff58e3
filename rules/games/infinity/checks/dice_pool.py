"""A pool of d10, and how its successes are counted.

Each 8 or more is a success, and each 10 adds a die. A pool of no dice, or fewer, is rolled as one *chance die*. That
die succeeds only on a 10, and a first 1 is a botch.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rules.core.effects import Term, total
from rules.core.text import Name, phrase
from rules.dice.expressions import POOL_TARGET
from rules.dice.source import Dice, Die
from rules.dice.tray import MOST_DICE, explode
from rules.games.infinity.checks import chances
from rules.games.infinity.sheet.traits import Group
from rules.games.infinity.words import WORDS

SIDES = 10
ALL_SUCCESSES = MOST_DICE
"""A pool that loses this many successes for being untrained always fails, however large it is."""
LOST_WHEN_UNTRAINED: dict[Group, int] = {"physical": 1, "social": 2, "mental": ALL_SUCCESSES}
ROOM_FOR_ADDED_DICE = 10 * MOST_DICE
"""No real roll comes near this limit, so a roll is never refused for the dice that it adds."""
FEW_DICE = 40
"""Up to this many dice are quicker to roll than to draw by their chances."""


@dataclass(frozen=True)
class PoolRoll:
    """The result of rolling a pool."""

    dice: list[Die]
    rolled: int
    """These are the successes on the dice, less any that the pool loses."""
    successes: int
    """This is the final result, with the bonus successes."""
    botch: bool
    unshown: int = 0
    """These successes were on the dice past `MOST_DICE`, whose faces are not kept."""


@dataclass(frozen=True)
class Pool:
    """The dice for one roll, and what is added to or taken from their successes."""

    name: Name
    terms: tuple[Term, ...]
    """These labelled numbers add up to the number of dice."""
    bonus_successes: int = 0
    """These are added to a roll that keeps at least one success."""
    lost: int = 0
    """This many successes are lost, for being untrained or for lying down."""
    again: int = 10
    """A die that shows this face or higher adds another die."""
    luck: int = 0
    """A Presence above 5 adds this to the face of a chance die. Only a natural 10 adds another die."""
    lost_lying_down: int = 0
    """This part of `lost` is for lying down."""

    @cached_property
    def size(self) -> int:
        """The number of dice, which may be 0 or negative."""
        return total(self.terms)

    @property
    def is_chance(self) -> bool:
        """Whether it is rolled as a chance die."""
        return self.size <= 0

    @property
    def has_odds(self) -> bool:
        """Whether it is small enough for its chances to be worked out. A pool of any size can be rolled."""
        return self.size <= MOST_DICE

    @property
    def lost_untrained(self) -> int:
        """The successes that are lost for being untrained."""
        return self.lost - self.lost_lying_down

    @property
    def bonus(self) -> int:
        """The bonus successes that apply. A chance die gets none."""
        if self.is_chance:
            return 0
        return self.bonus_successes

    @cached_property
    def target(self) -> int:
        """The lowest face that succeeds. A 1 always fails, however lucky the character is."""
        if self.is_chance:
            return max(2, SIDES - self.luck)
        return POOL_TARGET

    @property
    def chances(self) -> tuple[float, ...]:
        """The chances of 0, 1, 2… successes on the dice. Only a pool that `has_odds` may be asked."""
        if self.is_chance:
            return chances.of_a_chance_die(self.target)
        return chances.of_dice(self.size, self.again)

    def plus(self, *terms: Term) -> "Pool":
        """Returns the pool with more terms. A term of 0 is left out, so that it is not shown."""
        nonzero = [term for term in terms if term.value]
        return replace(self, terms=(*self.terms, *nonzero))

    def _after_losses(self, on_dice: int) -> int:
        if self.lost_untrained == ALL_SUCCESSES:
            return 0
        return max(0, on_dice - self.lost)

    def _with_bonus(self, rolled: int) -> int:
        if not rolled:
            return 0
        return rolled + self.bonus

    def successes(self, on_dice: int) -> int:
        """Returns the final result of a roll that has this many successes on its dice."""
        return self._with_bonus(self._after_losses(on_dice))

    def _roll_faces(self, dice: Dice) -> list[int]:
        """Rolls at most `MOST_DICE` dice, and then the dice that those add."""
        if self.is_chance:
            return explode(dice, 1, SIDES, SIDES)
        return explode(dice, min(self.size, MOST_DICE), SIDES, self.again, ROOM_FOR_ADDED_DICE)

    def _successes_on(self, faces: list[int]) -> int:
        return sum(face >= self.target for face in faces)

    def count(self, dice: Dice) -> int:
        """Rolls quickly, for when nobody will see the faces. Returns the successes after losses, without the bonus."""
        if self.size <= FEW_DICE:
            on_dice = self._successes_on(self._roll_faces(dice))
        else:
            on_dice = chances.draw_successes(dice.random, self.size, self.again)
        return self._after_losses(on_dice)

    def count_with_bonus(self, dice: Dice) -> int:
        """Rolls quickly, for when nobody will see the faces. Returns the final result."""
        return self._with_bonus(self.count(dice))

    def roll(self, dice: Dice) -> PoolRoll:
        """Rolls the pool, and keeps the faces for the log."""
        faces = self._roll_faces(dice)
        unshown = chances.draw_successes(dice.random, self.size - MOST_DICE, self.again)
        rolled = self._after_losses(self._successes_on(faces) + unshown)
        return PoolRoll(
            dice=[Die(sides=SIDES, face=face, kept=face >= self.target) for face in faces],
            rolled=rolled,
            successes=self._with_bonus(rolled),
            botch=self.is_chance and faces[0] == 1,
            unshown=unshown,
        )

    def _notes(self, roll: PoolRoll) -> list[Name]:
        """Returns the remarks that explain a roll in the log."""
        notes: list[Name] = []
        if self.is_chance:
            notes.append(WORDS["chance_die"])
            if self.luck:
                notes.append(phrase(WORDS["adjusts"], name=WORDS["presence"], by=f"+{self.luck}"))
        else:
            notes.append(phrase(WORDS["pool_of"], size=self.size))
        if self.size > MOST_DICE:
            notes.append(phrase(WORDS["unshown_dice"], count=self.size - MOST_DICE, successes=roll.unshown))
        if self.lost_untrained:
            notes.append(WORDS["untrained"])
        if self.lost_lying_down:
            notes.append(WORDS["prone"])
        if self.bonus and roll.rolled:
            notes.append(phrase(WORDS["bonus_successes"], count=self.bonus))
        return notes

    def working(self, roll: PoolRoll) -> dict[str, Any]:
        """Returns the `details` of a roll's event, which are shown only to those who may read the sheet.

        All the numbers go there, because even the number of dice would give a sheet away.
        """
        return {
            "dice": roll.dice,
            "notes": self._notes(roll),
            "steps": [{"label": term.label, "shows": f"{term.value:+d}"} for term in self.terms],
            "pool": self.size,
            "successes": roll.successes,
            "total": roll.successes,
        }
