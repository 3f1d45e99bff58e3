"""This module holds the counts of a forecast's fights, and the figures that the GM is shown."""

from collections import Counter
from math import sqrt
from typing import Annotated, Self, TypeVar

from pydantic import Field

from rules.core.base import Amount, Frozen, View
from rules.core.text import Text
from rules.tracker.forecast.skirmish import MOST_ROUNDS

Z_95 = 1.96
"""A normal distribution has 95% of its values within this many standard deviations of its mean."""

Counted = TypeVar("Counted")


def _add_counts(first: dict[Counted, int], second: dict[Counted, int]) -> dict[Counted, int]:
    return dict(Counter(first) + Counter(second))


class Counts(Frozen):
    """These are the results of a batch of fights."""

    fights: Amount = 0
    wins: dict[str, Amount] = {}
    """This is how many fights each side won."""
    rounds: dict[Annotated[int, Field(ge=0, le=MOST_ROUNDS)], Amount] = {}
    """This is how many fights lasted each number of rounds."""
    down: dict[str, Amount] = {}
    """This is how many fights each character went down in, by the character's id."""

    def plus(self, other: "Counts") -> Self:
        """Returns the results of both batches together."""
        return self.but(
            fights=self.fights + other.fights,
            wins=_add_counts(self.wins, other.wins),
            rounds=_add_counts(self.rounds, other.rounds),
            down=_add_counts(self.down, other.down),
        )


class Risk(View):
    """This is one character's risk. `down` is the share of the fights in which the character went down."""

    id: str
    name: str
    side: str
    down: float


class Forecast(View):
    """A forecast says how an encounter tends to go. Each share is a fraction of all its fights, from 0 to 1."""

    fights: int
    seed: int
    leaves_out: tuple[Text, ...] = Field(description="These figures take no account of these parts of the encounter.")
    wins: dict[str, float]
    intervals: dict[str, tuple[float, float]] = Field(
        description="This is Wilson's 95% interval for each side's share of wins."
    )
    draws: float = Field(description="In this share of fights nobody was left, or the limit of rounds was reached.")
    rounds: dict[int, float] = Field(description="This is the share of fights that lasted each number of rounds.")
    characters: tuple[Risk, ...]


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Returns the range in which the true chance of success lies, with 95% confidence.

    Wilson's formula stays sensible near 0 and 1. For 0 wins in 100 fights it gives 0% to 3.7%, and not a flat 0%.
    """
    share = successes / trials
    # The fewer the trials are, the more this pulls the interval toward one half.
    correction = Z_95**2 / trials
    centre = share + correction / 2
    spread = sqrt(correction * (share * (1 - share) + correction / 4))
    low = (centre - spread) / (1 + correction)
    high = (centre + spread) / (1 + correction)
    # Rounding could leave an end a hair short of 0 or 1, and a page would then print 100% with a range up to 99.9%.
    if successes == 0:
        low = 0.0
    if successes == trials:
        high = 1.0
    return low, high
