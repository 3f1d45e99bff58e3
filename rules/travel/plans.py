"""A plan is what anyone can know of a journey before it is made. It is exact, unless a table halts the party."""

from collections.abc import Container
from typing import NamedTuple

from pydantic import Field

from rules.core.base import View
from rules.core.figures import Step
from rules.core.text import Text
from rules.core.time.clock import ClockView, Daylight, span
from rules.travel.roads import Hop, Roads, Way, minutes_of
from rules.travel.stretches import Stretch, days_and_nights


class Waypoint(View):
    """This is a point on the map, with the day and the time at which the party is there."""

    name: str
    x: int
    y: int
    day: int
    time: str


class Band(View):
    """This is one part of the journey's timeline. It is all day or all night, and all in camp or all on the road."""

    minutes: int
    daylight: bool
    in_camp: bool


class Remainder(View):
    """This says how much of some goods the stash holds now, and how much the journey would leave."""

    name: str
    held: int
    left: int = Field(description="It is below 0 if there is too little.")


class CampOffer(View):
    """The party could wait for dusk at this place."""

    place: str
    name: str
    bonfire: str | None
    at_the_start: bool
    chosen: bool


class WayOffer(View):
    """The party could set off toward this place first, and the whole way would then take `span`."""

    via: str
    name: str
    span: Text
    chosen: bool


class Plan(View):
    """This is the preview of a journey."""

    to: str
    minutes: int
    sets_off: ClockView
    arrives: ClockView
    way: tuple[Waypoint, ...] = Field(description="The first waypoint is where the party is now.")
    bands: tuple[Band, ...]
    sunrise: Waypoint | None = Field(
        description="Daylight first finds the party on the road here. The point is named after the next place."
    )
    minutes_in_the_sun: int
    steps: tuple[Step, ...] = Field(
        description="These say what the time does to each character whose sheet the caller may read."
    )
    supplies: tuple[Remainder, ...]
    camps: tuple[CampOffer, ...]
    ways: tuple[WayOffer, ...]
    tables: tuple[str, ...] = Field(description="Only the GM gets these. There is one table's name for each roll.")
    obstacles: tuple[Text, ...] = Field(description="The GM would have to force the journey, for these reasons.")


class _FirstLight(NamedTuple):
    """The party is first on the road in daylight at so many minutes into this stretch."""

    stretch: Stretch
    hop: Hop
    minute: int


def _waypoint(name: str, stretch: Stretch, minute: int) -> Waypoint:
    """Returns where the party is at so many minutes into a stretch on the road, and what time it is then."""
    assert stretch.hop
    x, y = stretch.hop.position(minute)
    clock = stretch.clock_at(minute)
    return Waypoint(name=name, x=x, y=y, day=clock.day, time=clock.time)


def waypoints(roads: Roads, stretches: list[Stretch]) -> tuple[Waypoint, ...]:
    """Returns the point where the party sets off, and then each place that it reaches."""
    on_the_road = [stretch for stretch in stretches if not stretch.in_camp]
    points = []
    if on_the_road and roads.last_place:
        points.append(_waypoint(roads.last_place.name, on_the_road[0], minute=0))
    for stretch in on_the_road:
        points.append(_waypoint(stretch.place.name, stretch, stretch.minutes))
    return tuple(points)


def bands(stretches: list[Stretch], daylight: Daylight) -> tuple[Band, ...]:
    """Returns the journey's timeline. A new band begins at dawn and dusk, and when the party makes or breaks camp."""
    timeline: list[Band] = []
    for stretch in stretches:
        for part in days_and_nights(stretch, daylight):
            minutes = part.minutes
            if timeline and timeline[-1].daylight == part.is_day and timeline[-1].in_camp == stretch.in_camp:
                minutes += timeline.pop().minutes
            timeline.append(Band(minutes=minutes, daylight=part.is_day, in_camp=stretch.in_camp))
    return tuple(timeline)


def _first_light(stretches: list[Stretch], daylight: Daylight) -> _FirstLight | None:
    for stretch in stretches:
        if stretch.hop is None:
            continue
        for part in days_and_nights(stretch, daylight):
            if part.is_day:
                return _FirstLight(stretch, stretch.hop, part.first_minute)
    return None


def sunrise(stretches: list[Stretch], daylight: Daylight) -> Waypoint | None:
    """Returns where daylight first finds the party on the road, or None if it travels only by night."""
    first_light = _first_light(stretches, daylight)
    if first_light is None:
        return None
    return _waypoint(first_light.stretch.place.name, first_light.stretch, first_light.minute)


def camp_offers(
    roads: Roads, way: Way, stretches: list[Stretch], chosen_ids: Container[str], daylight: Daylight
) -> tuple[CampOffer, ...]:
    """Returns the camps that have been chosen, and those that are worth suggesting, in the order of the way."""
    suggested_ids = set()
    first_light = _first_light(stretches, daylight)
    if first_light:
        # This is the last place that the party leaves before the sun catches it.
        suggested_ids.add(first_light.hop.start.id)
    # The party can also wait where it is, to keep out of the sun or because it is going nowhere.
    if roads.here and (first_light or not way):
        suggested_ids.add(roads.here.id)

    stops = [hop.end for hop in way[:-1]]
    if roads.here:
        stops.insert(0, roads.here)

    offers = []
    for place in stops:
        is_chosen = place.id in chosen_ids
        if is_chosen or place.id in suggested_ids:
            offer = CampOffer(
                place=place.id,
                name=place.name,
                bonfire=place.bonfire,
                at_the_start=place is roads.here,
                chosen=is_chosen,
            )
            offers.append(offer)
    return tuple(offers)


def way_offers(ways: list[Way], chosen_way: Way) -> tuple[WayOffer, ...]:
    """Returns an offer for each direction that the party can set off in. Returns none if there is no choice."""
    if len(ways) < 2:
        return ()
    offers = []
    for way in ways:
        first_place = way[0].end
        duration = span(minutes_of(way))
        offers.append(WayOffer(via=first_place.id, name=first_place.name, span=duration, chosen=way is chosen_way))
    return tuple(offers)
