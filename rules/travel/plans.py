"""What anyone can know of a journey before it is made. It is all certain, unless a table stops the party."""

from collections.abc import Container, Iterator

from pydantic import Field

from rules.core.base import View
from rules.core.figures import Step
from rules.core.text import Text
from rules.core.time.clock import ClockView, Daylight, span
from rules.travel.roads import Roads, Way, minutes_of
from rules.travel.state import Place
from rules.travel.stretches import Stretch, by_light


class Waypoint(View):
    name: str
    x: int
    y: int
    day: int
    time: str


class Band(View):
    minutes: int
    daylight: bool
    in_camp: bool


class Remainder(View):
    name: str
    held: int
    left: int = Field(description="Below 0 for a shortfall.")


class CampOffer(View):
    place: str
    name: str
    bonfire: str | None
    at_the_start: bool
    chosen: bool


class WayOffer(View):
    via: str
    name: str
    span: Text
    chosen: bool


class Plan(View):
    to: str
    minutes: int
    sets_off: ClockView
    arrives: ClockView
    way: tuple[Waypoint, ...] = Field(description="From where the party is.")
    bands: tuple[Band, ...]
    sunrise: Waypoint | None = Field(description="Where daylight first finds it on the road, named by the next place.")
    minutes_in_the_sun: int
    steps: tuple[Step, ...] = Field(description="What the time does to each character whose sheet the caller reads.")
    supplies: tuple[Remainder, ...]
    camps: tuple[CampOffer, ...]
    ways: tuple[WayOffer, ...]
    tables: tuple[str, ...] = Field(description="GM only: one for each roll.")
    obstacles: tuple[Text, ...] = Field(description="What the GM would have to force.")


def _waypoint(stretch: Stretch, minute: int) -> Waypoint:
    assert stretch.hop
    (x, y), clock = stretch.hop.spot(minute), stretch.after(minute)
    return Waypoint(name=stretch.place.name, x=x, y=y, day=clock.day, time=clock.time)


def waypoints(roads: Roads, stretches: list[Stretch]) -> Iterator[Waypoint]:
    moving = [each for each in stretches if each.hop]
    if moving and roads.last:
        yield _waypoint(moving[0], 0).model_copy(update={"name": roads.last.name})
    yield from (_waypoint(each, each.minutes) for each in moving)


def bands(stretches: list[Stretch], daylight: Daylight) -> tuple[Band, ...]:
    found: list[Band] = []
    for stretch in stretches:
        for _, minutes, light in by_light(stretch, daylight):
            in_camp = stretch.hop is None
            joins = found and (found[-1].daylight, found[-1].in_camp) == (light, in_camp)
            found.append(Band(minutes=minutes + (found.pop().minutes if joins else 0), daylight=light, in_camp=in_camp))
    return tuple(found)


def _first_light(stretches: list[Stretch], daylight: Daylight) -> tuple[Stretch, int] | None:
    moving = (each for each in stretches if each.hop)
    return next(((each, minute) for each in moving for minute, _, light in by_light(each, daylight) if light), None)


def sunrise(stretches: list[Stretch], daylight: Daylight) -> Waypoint | None:
    found = _first_light(stretches, daylight)
    return _waypoint(*found) if found else None


def camp_offers(
    roads: Roads, way: Way, stretches: list[Stretch], chosen: Container[str], daylight: Daylight
) -> Iterator[CampOffer]:
    """Waiting here, and the last place before the sun catches the party."""
    caught = _first_light(stretches, daylight)
    last = caught[0].hop.start if caught and caught[0].hop else None
    stops: list[Place] = [*filter(None, [roads.here]), *(hop.end for hop in way[:-1])]
    for place in stops:
        if place.id in chosen or place is last or (place is roads.here and (caught or not way)):
            yield CampOffer(
                place=place.id,
                name=place.name,
                bonfire=place.bonfire,
                at_the_start=place is roads.here,
                chosen=place.id in chosen,
            )


def way_offers(ways: list[Way], taken: Way) -> Iterator[WayOffer]:
    """Yields one for each direction that the party can set off in, if there is a choice."""
    if len(ways) < 2:
        return
    for way in ways:
        first = way[0].end
        yield WayOffer(via=first.id, name=first.name, span=span(minutes_of(way)), chosen=way is taken)
