"""Campaign time, in minutes since the midnight before day 1."""

from typing import Annotated, Self

from pydantic import Field, PlainSerializer, model_validator
from pydantic_core import PydanticCustomError

from rules.core.base import Frozen, Typed, View
from rules.core.text import COMMON_WORDS, Text, phrase

HOUR = 60
DAY = 24 * HOUR
ROUNDS_A_MINUTE = 10

Hour = Annotated[int, Field(ge=0, le=23), Typed]


def _without_empty_fraction(hours: float) -> int | float:
    return int(hours) if hours == int(hours) else hours


PlainlyWritten = PlainSerializer(_without_empty_fraction)
"""Writes a stored number of hours as 8 or 7.5, and never as 8.0."""


class Clock(Frozen):
    minutes: int = 18 * HOUR

    @property
    def day(self) -> int:
        return self.minutes // DAY + 1

    @property
    def time(self) -> str:
        return f"{self.minutes % DAY // HOUR:02}:{self.minutes % HOUR:02}"

    def until(self, hour: int) -> int:
        """Minutes to the next time that this hour strikes."""
        return (hour * HOUR - self.minutes - 1) % DAY + 1


class Daylight(Frozen):
    dawn: Hour = 6
    dusk: Hour = 18

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.dawn >= self.dusk:
            raise PydanticCustomError("dawn_after_dusk", "dawn comes before dusk")
        return self

    def at(self, clock: Clock) -> bool:
        return self.dawn * HOUR <= clock.minutes % DAY < self.dusk * HOUR


class ClockView(View):
    day: int
    time: str
    daylight: bool
    minutes_left: int = Field(description="Until dusk by day, and until dawn by night.")
    outlook: Text


def in_minutes(minutes: int = 0, hours: float = 0, days: float = 0) -> int:
    """Returns a length of time to the nearest minute. Hours and days may have fractions."""
    return round(minutes + hours * HOUR + days * DAY)


def span(minutes: int) -> Text:
    parts = {"days": minutes // DAY, "hours": minutes % DAY // HOUR, "minutes": minutes % HOUR}
    said = [phrase(COMMON_WORDS[f"span_{unit}"], count=count) for unit, count in parts.items() if count]
    return Text(**{language: " ".join(getattr(each, language) for each in said) for language in Text.model_fields})


def show_clock(clock: Clock, daylight: Daylight) -> ClockView:
    light = daylight.at(clock)
    left = clock.until(daylight.dusk if light else daylight.dawn)
    outlook = phrase(COMMON_WORDS["dusk_in" if light else "dawn_in"], span=span(left))
    return ClockView(day=clock.day, time=clock.time, daylight=light, minutes_left=left, outlook=outlook)
