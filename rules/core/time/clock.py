"""The campaign's clock. Every length of time is a number of minutes."""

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
    if hours == int(hours):
        return int(hours)
    return hours


PlainlyWritten = PlainSerializer(_without_empty_fraction)
"""Makes a field write its number of hours as 8 or 7.5, and never as 8.0."""


class Clock(Frozen):
    """A moment in the campaign's story. A new campaign begins at 18:00 on day 1."""

    minutes: int = 18 * HOUR
    """The minutes since the midnight at which day 1 began."""

    @property
    def day(self) -> int:
        """The number of the day, counted from 1."""
        return self.minutes // DAY + 1

    @property
    def time(self) -> str:
        """The time of day, such as "06:30"."""
        hour, minute = divmod(self.minutes % DAY, HOUR)
        return f"{hour:02}:{minute:02}"

    def until(self, hour: int) -> int:
        """Returns the minutes until this hour next strikes. If it is striking now, that is a whole day."""
        minutes = (hour * HOUR - self.minutes) % DAY
        if minutes == 0:
            return DAY
        return minutes


class Daylight(Frozen):
    """The hours at which the sun rises and sets in a campaign."""

    dawn: Hour = 6
    dusk: Hour = 18

    @model_validator(mode="after")
    def _check_dawn_is_first(self) -> Self:
        if self.dawn >= self.dusk:
            raise PydanticCustomError("dawn_after_dusk", "dawn comes before dusk")
        return self

    def at(self, clock: Clock) -> bool:
        """Returns whether it is light at this moment."""
        minute_of_day = clock.minutes % DAY
        return self.dawn * HOUR <= minute_of_day < self.dusk * HOUR


class ClockView(View):
    """The clock as a page shows it."""

    day: int
    time: str
    daylight: bool
    minutes_left: int = Field(description="By day, the minutes until dusk. By night, the minutes until dawn.")
    outlook: Text
    """A phrase that says how long it is until that dusk or dawn."""


def in_minutes(minutes: int = 0, hours: float = 0, days: float = 0) -> int:
    """Returns a length of time to the nearest minute. Hours and days may have fractions."""
    return round(minutes + hours * HOUR + days * DAY)


def span(minutes: int) -> Text:
    """Returns a length of time in words, as days, hours and minutes. A unit whose count is 0 is left out."""
    counts = {"days": minutes // DAY, "hours": minutes % DAY // HOUR, "minutes": minutes % HOUR}
    parts = []
    for unit, count in counts.items():
        if count:
            parts.append(phrase(COMMON_WORDS[f"span_{unit}"], count=count))
    return Text(
        en=" ".join(part.en for part in parts),
        hant=" ".join(part.hant for part in parts),
        hans=" ".join(part.hans for part in parts),
    )


def show_clock(clock: Clock, daylight: Daylight) -> ClockView:
    """Returns the view of the clock, with the time that is left until the next dusk or dawn."""
    is_light = daylight.at(clock)
    if is_light:
        minutes_left = clock.until(daylight.dusk)
        sentence = COMMON_WORDS["dusk_in"]
    else:
        minutes_left = clock.until(daylight.dawn)
        sentence = COMMON_WORDS["dawn_in"]
    outlook = phrase(sentence, span=span(minutes_left))
    return ClockView(day=clock.day, time=clock.time, daylight=is_light, minutes_left=minutes_left, outlook=outlook)
