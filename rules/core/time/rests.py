"""Keeps count of how long a character has been resting.

A rest carries on from one advance of the clock to the next. So two halves of a night count as a whole night.
"""

from rules.core.base import Frozen
from rules.core.time.clock import DAY, Clock


class Rest(Frozen):
    """A character's latest unbroken rest. Time spent awake, a fight and a correction of the clock each break it."""

    minutes: int
    """How long the rest has lasted."""
    until: int
    """What the campaign's clock read, in minutes, at the end of the latest part of the rest."""


def minutes_rested(rest: Rest | None, now: Clock) -> int:
    """Returns how long a rest has lasted, or 0 if it ended before now."""
    if rest is None or rest.until != now.minutes:
        return 0
    return rest.minutes


def minutes_to_waking(rested: int, night: int) -> int:
    """Returns the minutes until a character who has rested for `rested` minutes next completes a sleep.

    The first sleep takes `night` minutes. A character who goes on resting completes one more in each day after that.
    """
    if rested < night:
        return night - rested
    minutes_since_waking = (rested - night) % DAY
    return DAY - minutes_since_waking
