"""Works out exact odds, and holds the views that show them."""

from fractions import Fraction
from functools import cache
from math import comb

from rules.core.base import View
from rules.core.effects import Term
from rules.core.text import Name


class Bar(View):
    """A bar in a chart of odds shows the chance of one result."""

    value: int
    chance: float
    success: bool | None


class Odds(View):
    """The odds are shown before a roll. `chance` is null where it would give a foe's numbers away."""

    dice: str
    terms: tuple[Term, ...] = ()
    chance: float | None = None
    bars: tuple[Bar, ...] = ()
    caption: Name | None = None


@cache
def ranked(count: int, sides: int, rank: int) -> dict[int, Fraction]:
    """Returns the chance of each face being the `rank`-th lowest of `count` dice. Rank 2 of 3 is the median."""

    def throws_at_most(face: int) -> int:
        """Returns the number of possible throws in which at least `rank` dice show this face or less."""
        throws = 0
        for low_dice in range(rank, count + 1):
            high_dice = count - low_dice
            throws += comb(count, low_dice) * face**low_dice * (sides - face) ** high_dice
        return throws

    chances = {}
    for face in range(1, sides + 1):
        throws = throws_at_most(face) - throws_at_most(face - 1)
        chances[face] = Fraction(throws, sides**count)
    return chances
