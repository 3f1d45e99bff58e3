"""The map as the party knows it, and the quickest ways across it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import ceil

from rules.travel.state import NORMAL_SPEED, Caravan, Chart, Leg, Place


@dataclass(frozen=True)
class Hop:
    """A hop is a leg that is travelled in one direction. The party may already have covered a part of it."""

    leg: Leg
    start: Place
    end: Place
    total_minutes: int
    """The whole leg takes this long at the party's speed."""
    minutes_gone: int = 0

    @property
    def minutes_left(self) -> int:
        return self.total_minutes - self.minutes_gone

    def position(self, minutes_from_now: int = 0) -> tuple[int, int]:
        """Returns the party's x and y on the map."""
        share = (self.minutes_gone + minutes_from_now) / self.total_minutes
        x = self.start.x + share * (self.end.x - self.start.x)
        y = self.start.y + share * (self.end.y - self.start.y)
        return round(x), round(y)

    def turned_back(self) -> "Hop":
        """Returns the hop from the same point in the opposite direction."""
        return replace(self, start=self.end, end=self.start, minutes_gone=self.minutes_left)


Way = list[Hop]
"""A way is the hops that lead from where the party is to its goal."""


def minutes_of(way: Way) -> int:
    return sum(hop.minutes_left for hop in way)


class Roads:
    """This holds the places and legs that are not secret, and where the party is among them.

    If the party is at a place, that place is `here`. If it has halted on a leg, the rest of that leg is `underway`.
    Either way, `last_place` is the place that it was at last.
    """

    def __init__(self, chart: Chart, caravan: Caravan) -> None:
        self.places = {place.id: place for place in chart.places if not place.secret}
        self.legs = [leg for leg in chart.legs if self.knows(leg)]
        self.speed = caravan.vehicle.speed if caravan.vehicle else NORMAL_SPEED

        # This finds a leg by the ids of its two ends, in either order.
        self._legs_from: dict[str, dict[str, Leg]] = defaultdict(dict)
        for leg in self.legs:
            one_end, other_end = leg.between
            self._legs_from[one_end][other_end] = leg
            self._legs_from[other_end][one_end] = leg

        self.last_place = self.places.get(caravan.at) if caravan.at else None
        self.underway = self._hop_underway(caravan)
        self.here = None if self.underway else self.last_place

    def knows(self, leg: Leg) -> bool:
        """Returns whether the party knows a leg. It does unless the leg or one of its ends is secret."""
        one_end, other_end = leg.between
        return not leg.secret and one_end in self.places and other_end in self.places

    def minutes_for(self, leg: Leg) -> int:
        """Returns how long a leg takes at the party's speed, rounded up."""
        return ceil(leg.minutes * NORMAL_SPEED / self.speed)

    def _hop(self, start_id: str, end_id: str) -> Hop:
        leg = self._legs_from[start_id][end_id]
        return Hop(leg, self.places[start_id], self.places[end_id], self.minutes_for(leg))

    def _hop_underway(self, caravan: Caravan) -> Hop | None:
        """Returns the hop that the party has halted on, in the direction that it faces. Returns None at a place."""
        halt = caravan.underway
        if halt is None or self.last_place is None:
            return None
        # If the drawing of the leg has been undone, the party is back where it set off.
        if halt.toward not in self._legs_from[self.last_place.id]:
            return None

        whole_hop = self._hop(self.last_place.id, halt.toward)
        # The leg's time may have changed since the halt. The party keeps the same share of the leg behind it.
        minutes_gone = halt.gone * whole_hop.total_minutes // halt.of
        if not minutes_gone:
            return None
        hop = replace(whole_hop, minutes_gone=minutes_gone)
        return hop.turned_back() if halt.returning else hop

    def _next_places_toward(self, goal_id: str) -> dict[str, str]:
        """Returns, for the id of each place that can reach the goal, the id of the next place on its quickest way.

        This is Dijkstra's algorithm, run outward from the goal. No way leads back through the party's own place.
        """
        here_id = self.here.id if self.here else None
        next_place_ids: dict[str, str] = {}
        queue = [(0, goal_id, goal_id)]
        while queue:
            minutes_to_goal, place_id, next_place_id = heappop(queue)
            if place_id in next_place_ids or place_id == here_id:
                continue
            next_place_ids[place_id] = next_place_id
            for neighbour_id, leg in self._legs_from[place_id].items():
                if neighbour_id not in next_place_ids:
                    heappush(queue, (minutes_to_goal + self.minutes_for(leg), neighbour_id, place_id))
        return next_place_ids

    def _first_hops(self) -> list[Hop]:
        """Returns a hop for each direction that the party can set off in."""
        if self.underway:
            return [self.underway, self.underway.turned_back()]
        if self.here is None:
            return []
        return [self._hop(self.here.id, neighbour_id) for neighbour_id in self._legs_from[self.here.id]]

    def ways(self, goal_id: str) -> list[Way]:
        """Returns the quickest way to the goal for each direction that the party can set off in, quickest first."""
        next_place_ids = self._next_places_toward(goal_id)
        ways = []
        for first_hop in self._first_hops():
            place_id = first_hop.end.id
            if place_id not in next_place_ids:
                continue
            way = [first_hop]
            while place_id != goal_id:
                way.append(self._hop(place_id, next_place_ids[place_id]))
                place_id = next_place_ids[place_id]
            # From the middle of a leg, it makes no sense to go to one end and then come back along the same leg.
            doubles_back = len(way) > 1 and way[1].leg == first_hop.leg
            if not doubles_back:
                ways.append(way)
        return sorted(ways, key=minutes_of)
