"""A journey's timetable: its stretches on the road and in camp, its days and nights, and its rolls on tables."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.core.time.clock import DAY, Clock, Daylight
from rules.travel.roads import Hop, Way
from rules.travel.state import Place


@dataclass(frozen=True)
class Stretch:
    """A stretch is the time that the party spends on one leg, or in one camp."""

    begins: Clock
    minutes: int
    place: Place
    """This is where the party camps, or the place that it is heading for."""
    hop: Hop | None = None
    """A stretch in camp has no hop."""

    @property
    def in_camp(self) -> bool:
        return self.hop is None

    @property
    def ends(self) -> Clock:
        return self.clock_at(self.minutes)

    def clock_at(self, minute: int) -> Clock:
        """Returns the time at so many minutes into the stretch."""
        return Clock(minutes=self.begins.minutes + minute)


class DayOrNight(NamedTuple):
    """This part of a stretch lies wholly in one day or one night. It starts `first_minute` minutes into the stretch."""

    first_minute: int
    minutes: int
    is_day: bool


class TableRoll(NamedTuple):
    """The table on a journal page is rolled at so many minutes into a stretch."""

    stretch: Stretch
    minute: int
    page_id: str


def total_minutes(stretches: list[Stretch]) -> int:
    return sum(stretch.minutes for stretch in stretches)


def _camp_at(place: Place | None, camp_ids: Container[str], now: Clock, daylight: Daylight) -> Stretch | None:
    """Returns the wait until the next dusk. Returns None if the party makes no camp here, or it is dusk already."""
    if place is None or place.id not in camp_ids:
        return None
    minutes = now.until(daylight.dusk)
    # At the stroke of dusk, `until` counts to tomorrow's.
    if minutes == DAY:
        return None
    return Stretch(now, minutes, place)


def schedule(here: Place | None, way: Way, camp_ids: Container[str], now: Clock, daylight: Daylight) -> list[Stretch]:
    """Returns the stretches of a journey that begins now.

    The party camps before it leaves any place in `camp_ids`, so it makes no camp at its goal. If the way is empty,
    it can still camp where it is.
    """
    if not way:
        camp = _camp_at(here, camp_ids, now, daylight)
        return [camp] if camp else []

    stretches = []
    place = here
    for hop in way:
        camp = _camp_at(place, camp_ids, now, daylight)
        if camp:
            stretches.append(camp)
            now = camp.ends
        on_the_road = Stretch(now, hop.minutes_left, hop.end, hop)
        stretches.append(on_the_road)
        now = on_the_road.ends
        place = hop.end
    return stretches


def cut_short(stretches: list[Stretch], last_stretch: Stretch, minutes: int) -> list[Stretch]:
    """Returns the journey as far as so many minutes into one of its stretches."""
    earlier = stretches[: stretches.index(last_stretch)]
    return [*earlier, replace(last_stretch, minutes=minutes)]


def days_and_nights(stretch: Stretch, daylight: Daylight) -> Iterator[DayOrNight]:
    """Yields the parts of a stretch, divided at every dawn and dusk."""
    minutes_passed = 0
    while minutes_passed < stretch.minutes:
        now = stretch.clock_at(minutes_passed)
        is_day = daylight.at(now)
        hour_of_change = daylight.dusk if is_day else daylight.dawn
        minutes = min(stretch.minutes - minutes_passed, now.until(hour_of_change))
        yield DayOrNight(minutes_passed, minutes, is_day)
        minutes_passed += minutes


def table_rolls(stretches: list[Stretch], daylight: Daylight) -> Iterator[TableRoll]:
    """Yields the rolls on the legs' tables, in order.

    The rolls lie at fixed points of a leg, so a party that halts and then goes on repeats none.
    """
    for stretch in stretches:
        hop = stretch.hop
        if hop is None:
            continue
        for index in range(hop.leg.rolls):
            # The leg is divided into one equal part for each roll, and the roll lies in the middle of its part.
            minutes_along_leg = (2 * index + 1) * hop.total_minutes // (2 * hop.leg.rolls)
            minute = minutes_along_leg - hop.minutes_gone
            if minute <= 0:
                continue
            is_day = daylight.at(stretch.clock_at(minute))
            page_id = hop.leg.by_day if is_day else hop.leg.by_night
            if page_id:
                yield TableRoll(stretch, minute, page_id)
