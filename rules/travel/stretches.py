"""A journey in time: its stretches on the road and in camp, and what happens along them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from rules.core.time.clock import DAY, Clock, Daylight
from rules.travel.roads import Hop, Way
from rules.travel.state import Place


@dataclass(frozen=True)
class Stretch:
    begins: Clock
    minutes: int
    place: Place
    """Where it ends, or would."""
    hop: Hop | None = None
    """None in camp."""

    def after(self, minutes: int) -> Clock:
        return Clock(minutes=self.begins.minutes + minutes)

    @property
    def ends(self) -> Clock:
        return self.after(self.minutes)


def laid_out(here: Place | None, way: Way, camps: Container[str], now: Clock, daylight: Daylight) -> list[Stretch]:
    """A camp lasts until the next dusk. There is none at the end of a way."""
    found: list[Stretch] = []
    hops: list[Hop | None] = [*way] or [None]
    for place, hop in zip([here, *(hop.end for hop in way)], hops, strict=False):
        if place and place.id in camps and (wait := now.until(daylight.dusk) % DAY):
            found.append(Stretch(now, wait, place))
            now = found[-1].ends
        if hop:
            found.append(Stretch(now, hop.minutes, hop.end, hop))
            now = found[-1].ends
    return found


def cut_short(stretches: list[Stretch], last: Stretch, minutes: int) -> list[Stretch]:
    return [*stretches[: stretches.index(last)], replace(last, minutes=minutes)]


def by_light(stretch: Stretch, daylight: Daylight) -> Iterator[tuple[int, int, bool]]:
    """Its days and nights: the minute that each begins at, its length, and whether it is day."""
    passed = 0
    while passed < stretch.minutes:
        now = stretch.after(passed)
        light = daylight.at(now)
        length = min(stretch.minutes - passed, now.until(daylight.dusk if light else daylight.dawn))
        yield passed, length, light
        passed += length


def table_rolls(stretches: list[Stretch], daylight: Daylight) -> Iterator[tuple[Stretch, int, str]]:
    """Each roll's stretch, its minute in that, and its page. They lie at fixed points, so a stop repeats none."""
    for stretch in stretches:
        if (hop := stretch.hop) is None:
            continue
        for number in range(hop.leg.rolls):
            minute = (2 * number + 1) * hop.length // (2 * hop.leg.rolls) - hop.gone
            page = hop.leg.by_day if daylight.at(stretch.after(minute)) else hop.leg.by_night
            if minute > 0 and page:
                yield stretch, minute, page
