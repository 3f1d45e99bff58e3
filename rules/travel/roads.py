"""The chart as the party knows it, and the ways across it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import ceil

from rules.travel.state import Caravan, Chart, Leg, Place


@dataclass(frozen=True)
class Hop:
    """A leg in one direction, or what is left of it."""

    leg: Leg
    start: Place
    end: Place
    length: int
    gone: int = 0

    @property
    def minutes(self) -> int:
        return self.length - self.gone

    def spot(self, after: int = 0) -> tuple[int, int]:
        share, start, end = (self.gone + after) / self.length, self.start, self.end
        return round(start.x + share * (end.x - start.x)), round(start.y + share * (end.y - start.y))

    def turned_back(self) -> "Hop":
        return Hop(self.leg, self.end, self.start, self.length, self.minutes)


Way = list[Hop]


def minutes_of(way: Way) -> int:
    return sum(hop.minutes for hop in way)


class Roads:
    def __init__(self, chart: Chart, caravan: Caravan) -> None:
        self.places = {place.id: place for place in chart.places if not place.secret}
        self.legs = [leg for leg in chart.legs if not leg.secret and self.places.keys() >= set(leg.between)]
        self.speed = caravan.vehicle.speed if caravan.vehicle else 100
        self._from: dict[str, dict[str, Leg]] = defaultdict(dict)
        for leg in self.legs:
            one, other = leg.between
            self._from[one][other] = self._from[other][one] = leg
        self.last = self.places.get(caravan.at or "")
        self.underway = self._underway(caravan)
        self.here = None if self.underway else self.last

    def _underway(self, caravan: Caravan) -> Hop | None:
        """If the drawing of its leg has been undone, the party is back where it set off."""
        stop = caravan.underway
        if not (stop and self.last and stop.toward in self._from[self.last.id]):
            return None
        whole = self._hop(self.last.id, stop.toward)
        gone = stop.gone * whole.length // stop.of
        if not gone:
            return None
        hop = replace(whole, gone=gone)
        return hop.turned_back() if stop.returning else hop

    def length(self, leg: Leg) -> int:
        return ceil(leg.minutes * 100 / self.speed)

    def _hop(self, start: str, end: str) -> Hop:
        leg = self._from[start][end]
        return Hop(leg, self.places[start], self.places[end], self.length(leg))

    def _toward(self, goal: str) -> dict[str, str]:
        """For each place that can reach the goal without coming back through this one, the next on its quickest way."""
        following: dict[str, str] = {}
        waiting, start = [(0, goal, goal)], self.here and self.here.id
        while waiting:
            minutes, place, after = heappop(waiting)
            if place in following or place == start:
                continue
            following[place] = after
            for other, leg in self._from[place].items():
                if other not in following:
                    heappush(waiting, (minutes + self.length(leg), other, place))
        return following

    def _first_hops(self) -> list[Hop]:
        if self.underway:
            return [self.underway, self.underway.turned_back()]
        return [self._hop(self.here.id, other) for other in self._from[self.here.id]] if self.here else []

    def ways(self, goal: str) -> list[Way]:
        """The quickest for each direction that the party can set off in, and the quickest of those first."""
        following, found = self._toward(goal), []
        for first in self._first_hops():
            if first.end.id in following:
                way = [first]
                while (place := way[-1].end.id) != goal:
                    way.append(self._hop(place, following[place]))
                found.append(way)
        return sorted((way for way in found if len(way) < 2 or way[1].leg != way[0].leg), key=minutes_of)
