"""The stored state of the route.

The `Chart` is the map that the GM has drawn. The `Caravan` is the party on that map: where it is, and how it
travels. They are stored apart, so that a drawing and a journey can each be undone alone.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.base import Amount, Count, Frozen, Key, Label, Level, Typed
from rules.core.play import Play
from rules.core.stage.tables import Row
from rules.core.time.clock import DAY

MOST_PLACES = 1000
MOST_LEGS = 3000
MOST_GOODS = 100
MOST_SUPPLIES = 20
MOST_LINKS = 20
LONGEST_JOURNEY = 90 * DAY
NORMAL_SPEED = 100
"""A speed is a percentage of the pace that the legs' own times assume."""

Coordinate = Annotated[
    int, Field(ge=0, le=1000, description="It is in thousandths of the map, from the top left corner."), Typed
]
Minutes = Annotated[int, Field(ge=1, le=LONGEST_JOURNEY), Typed]
Bonfire = Literal["small_bonfire", "large_bonfire"]
"""The stored charts and the API of every game have the `bonfire` fields. Only a game's `travel` part acts on them."""


class Good(Frozen):
    """This is one line of a market's price list. It never sells out."""

    id: Key
    rows: Key
    """This names the list that the thing belongs in on a sheet, such as "items" or "weapons"."""
    values: dict[str, Any]
    """This is the thing itself, as the JSON of a row in that list."""
    price: Amount


class PlaceOptions(Frozen):
    """A place has these optional fields, and so have the commands that add and edit one."""

    secret: bool = Field(False, description="Players do not see a secret place, and no journey uses it.")
    bonfire: Bonfire | None = Field(None, description="This shelters those who wait here.")
    page: Key | None = None
    scenes: tuple[Key, ...] = Field((), max_length=MOST_LINKS)
    encounters: tuple[Key, ...] = Field((), max_length=MOST_LINKS)
    market: bool = False
    pays: Annotated[int, Field(ge=0, le=100), Typed] = Field(
        50, description="The market buys a thing for this percentage of its price."
    )


class Place(PlaceOptions):
    """A place is a point on the map. It may link to a journal page, scenes and encounters, and may have a market."""

    id: Key
    name: Label
    x: Coordinate
    y: Coordinate
    goods: tuple[Good, ...] = ()


class LegOptions(Frozen):
    """A leg has these optional fields, and so have the commands that add and edit one."""

    secret: bool = False
    by_day: Key | None = Field(None, description="The first rollable table on this page is rolled in daylight.")
    by_night: Key | None = None
    rolls: Annotated[int, Field(ge=1, le=12), Typed] = Field(
        1, description="A table is rolled this many times, at points spread evenly along the leg."
    )


class Leg(LegOptions):
    """A leg is the road between two places. It takes the same time both ways."""

    id: Key
    between: tuple[Key, Key]
    minutes: Minutes


class Chart(Frozen):
    """The chart is the map that the GM has drawn. It has no id until the first thing is drawn."""

    id: Key | None = None
    places: tuple[Place, ...] = ()
    legs: tuple[Leg, ...] = ()
    image: Key | None = None


class Supply(Frozen):
    """A supply is a rule for what time uses up, such as "1 ration a person for each 480 minutes"."""

    name: Label = Field(description="The supply is taken from the stash's goods of this name.")
    amount: Count
    every: Minutes
    per: Literal["party", "person"]
    fuel: bool = Field(
        False, description="It feeds the vehicle's Bonfire, and is saved while the party waits at a place's Bonfire."
    )
    carried: int = 0
    """This many minutes of the next interval have already passed."""


class Vehicle(Frozen):
    """The party travels in this. A vehicle with no health left is wrecked."""

    name: Label
    speed: Annotated[int, Field(ge=10, le=1000), Typed] = Field(
        NORMAL_SPEED, description="This is a percentage of the legs' own pace."
    )
    health: Level = 10
    most_health: Count = 10
    hold: Amount | None = Field(None, description="It can carry this many things of the stash.")
    bonfire: bool = False


class Underway(Frozen):
    """The party has halted on the leg from the place that it last left to `toward`, after `gone` minutes."""

    toward: Key
    gone: int
    of: int
    """The whole leg took this many minutes at the time. The GM may since have changed the leg or the vehicle."""
    returning: bool = False
    """The party has turned its back on `toward`, and faces the place that it left."""


class Caravan(Frozen):
    """The caravan is the party on the map, with its supplies and its vehicle."""

    at: Key | None = None
    """The party is at this place. While it is `underway`, this is the place that it last left."""
    underway: Underway | None = None
    bound: Key | None = None
    """The party was heading for this place when its journey was cut short."""
    charted: bool = False
    """The first drawing sets this, so that redoing that drawing cannot add a second chart beside a newer one."""
    supplies: tuple[Supply, ...] = ()
    vehicle: Vehicle | None = None
    met: Key | None = None
    """The last journey ended at this scene or encounter. Only the GM knows it."""


class RoadRow(Row):
    """This is a row of a road's table. If it `leads_to` a scene or an encounter, it halts the party."""

    leads_to: Key | None = None


class RoadTable(Frozen):
    """This table of random encounters is rolled along a leg."""

    name: str
    dice: str
    rows: tuple[RoadRow, ...]


class RoadTables(Frozen):
    """These tables are read from the journal for one command, and are never stored."""

    by_page: dict[str, RoadTable] = {}


def chart_of(play: Play) -> Chart:
    """Returns the campaign's chart, or an empty one if nothing has been drawn."""
    for state in play.others.values():
        if isinstance(state, Chart):
            return state
    return Chart()


def caravan_of(play: Play) -> Caravan:
    """Returns the party's state on the map, or a blank one if the route has never been used."""
    caravan = play.others.get("route")
    return caravan if isinstance(caravan, Caravan) else Caravan()


def change_caravan(play: Play, **changes: Any) -> None:
    play.others["route"] = caravan_of(play).but(**changes)


def road_tables_of(play: Play) -> dict[str, RoadTable]:
    """Returns the tables that were loaded for this command, by the ids of their journal pages."""
    tables = play.others.get("road_tables")
    return tables.by_page if isinstance(tables, RoadTables) else {}
