"""A rest goes on from one advance of the clock to the next, so two halves of a night are a whole one."""

from rules.core.base import Frozen
from rules.core.time.clock import DAY, Clock


class Rest(Frozen):
    """A character's latest unbroken rest. Waking time, a fight and a corrected clock each break it."""

    minutes: int
    until: int
    """What the campaign's clock read, in minutes, when the rest was last added to."""


def minutes_rested(rest: Rest | None, now: Clock) -> int:
    """Returns how long a rest has lasted, or 0 if it does not reach up to now."""
    if rest is None or rest.until != now.minutes:
        return 0
    return rest.minutes


def minutes_to_waking(rested: int, night: int) -> int:
    """Returns the time until a sleep is complete. The first takes a `night`, and there is one more in each day."""
    if rested < night:
        return night - rested
    return DAY - (rested - night) % DAY
