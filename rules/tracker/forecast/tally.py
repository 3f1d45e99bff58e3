"""Counting the fights of a forecast, and what the counts mean."""

from collections import Counter
from math import sqrt
from typing import Annotated, Self

from pydantic import Field

from rules.core.base import Amount, Frozen, View
from rules.core.text import Text
from rules.tracker.forecast.skirmish import MOST_ROUNDS

Z_95 = 1.96


class Counts(Frozen):
    fights: Amount = 0
    wins: dict[str, Amount] = {}
    rounds: dict[Annotated[int, Field(ge=0, le=MOST_ROUNDS)], Amount] = {}
    down: dict[str, Amount] = {}

    def plus(self, other: "Counts") -> Self:
        parts = {
            name: dict(Counter(getattr(self, name)) + Counter(getattr(other, name)))
            for name in ("wins", "rounds", "down")
        }
        return self.but(fights=self.fights + other.fights, **parts)


class Risk(View):
    id: str
    name: str
    side: str
    down: float


class Forecast(View):
    fights: int
    seed: int
    leaves_out: tuple[Text, ...] = Field(description="What the encounter has and these figures take no account of.")
    wins: dict[str, float]
    intervals: dict[str, tuple[float, float]] = Field(description="Wilson's 95% interval for each side's share.")
    draws: float = Field(description="Nobody was left, or the limit of rounds was reached.")
    rounds: dict[int, float] = Field(description="The share of fights of each length.")
    characters: tuple[Risk, ...]


def wilson(successes: int, trials: int) -> tuple[float, float]:
    share, pull = successes / trials, Z_95**2 / trials
    centre, spread = share + pull / 2, sqrt(pull * (share * (1 - share) + pull / 4))
    return max(0.0, (centre - spread) / (1 + pull)), min(1.0, (centre + spread) / (1 + pull))
