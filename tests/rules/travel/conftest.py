from dataclasses import replace

import pytest

from rules.core.goods import stash_goods
from rules.travel.state import Caravan, RoadTables
from tests.rules.table import MEI, Table


class Expedition(Table):
    """Town to bridge to tower takes 240 minutes, and the straight road 300. It is 18:00."""

    def __init__(self, system="alpha", **more):
        super().__init__(system, **more)
        self.town, self.bridge, self.tower = (self.place(name) for name in ("灰燼鎮", "斷橋", "水塔"))
        self.first = self.leg(self.town, self.bridge, 90)
        self.second = self.leg(self.bridge, self.tower, 150)
        self.straight = self.leg(self.town, self.tower, 300)

    def place(self, name, **more):
        return self.do("add_place", name=name, x=10, y=10, **more)["place"]

    def leg(self, one, other, minutes, **more):
        return self.do("add_leg", between=[one, other], minutes=minutes, **more)["leg"]

    def supply(self, name, count, amount=1, every=60, per="party", **more):
        if count:
            self.do("stock", name=name, count=count)
        self.do("add_supply", name=name, amount=amount, every=every, per=per, **more)

    def held(self, name):
        return stash_goods.count_named(self.world.stash, name)

    def lend(self, page, *leads_to):
        """A table with one row for each, on a die of that size."""
        rows = [{"ranges": [(n, n)], "text": str(n), "leads_to": each} for n, each in enumerate(leads_to, 1)]
        tables = RoadTables(by_page={page: {"name": page, "dice": f"1d{len(rows)}", "rows": rows}})
        self.world = replace(self.world, others={**self.world.others, "road_tables": tables})

    @property
    def caravan(self):
        return self.world.others.get("route", Caravan())

    def checks(self):
        """Of the last command: by shelter, the hours of daylight that were rolled for."""
        exposed = (event.values for event in self.events if event.code == "exposed_to_day")
        return [(each["shelter"]["en"], each["checks"]) for each in exposed]


@pytest.fixture
def trip():
    trip = Expedition()
    trip.mei = trip.hero(MEI)
    return trip
