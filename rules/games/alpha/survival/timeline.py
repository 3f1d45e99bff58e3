"""This module lists what happens to a character in a stretch of time, before any dice are rolled for it."""

from functools import lru_cache
from typing import Literal, NamedTuple

from rules.core.time.clock import DAY, HOUR, Clock, Daylight

Happening = Literal["check", "dawn", "waking"]
"""A check comes with each full hour in the daylight. A waking is the end of a night's sleep."""


class Timeline(NamedTuple):
    """A timeline holds the happenings of a stretch of time, in order."""

    minutes: tuple[int, ...]
    """Each happening has its time at the same index, in minutes from the start."""
    happenings: tuple[Happening, ...]
    sunlight: int
    """These minutes in the sun are left over at the end, and count towards the next hour."""


@lru_cache(maxsize=64)
def timeline_of(
    start: Clock, length: int, daylight: Daylight, first_waking: int | None, is_exposed: bool, sunlight: int
) -> Timeline:
    """Returns the timeline of `length` minutes. Most of a party have the same one, so it is cached.

    `first_waking` is None for someone who does not sleep. `sunlight` is the part of an hour that they have already
    spent in today's sun.
    """
    minutes: list[int] = []
    happenings: list[Happening] = []
    never = length + 1
    next_waking = first_waking or never
    passed = 0
    # Each pass covers the time up to the next dawn, dusk or waking, so it is all day or all night.
    while passed < length:
        now = Clock(minutes=start.minutes + passed)
        next_dawn = passed + now.until(daylight.dawn)
        next_dusk = passed + now.until(daylight.dusk)
        end = min(length, next_waking, next_dawn, next_dusk)
        if is_exposed and daylight.at(now):
            first_full_hour = passed + HOUR - sunlight
            for minute in range(first_full_hour, end + 1, HOUR):
                minutes.append(minute)
                happenings.append("check")
            sunlight = (sunlight + end - passed) % HOUR
        if end == next_dawn:
            minutes.append(end)
            happenings.append("dawn")
            # Parts of an hour add up only within one day.
            sunlight = 0
        if end == next_waking:
            minutes.append(end)
            happenings.append("waking")
            next_waking += DAY
        passed = end
    return Timeline(tuple(minutes), tuple(happenings), sunlight)
