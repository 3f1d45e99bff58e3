"""Exact odds, as fractions."""

from fractions import Fraction
from functools import cache
from math import comb

from rules.core.base import View
from rules.core.effects import Term
from rules.core.text import Name


class Bar(View):
    value: int
    chance: float
    success: bool | None


class Odds(View):
    """What is shown before a roll. `chance` is null where it would give a foe's numbers away."""

    dice: str
    terms: tuple[Term, ...] = ()
    chance: float | None = None
    bars: tuple[Bar, ...] = ()
    caption: Name | None = None


@cache
def ranked(count: int, sides: int, rank: int) -> dict[int, Fraction]:
    """The chance of each face being the `rank`-th lowest of `count` dice."""

    def at_most(face: int) -> int:
        return sum(comb(count, low) * face**low * (sides - face) ** (count - low) for low in range(rank, count + 1))

    return {face: Fraction(at_most(face) - at_most(face - 1), sides**count) for face in range(1, sides + 1)}
