"""The chart is what the GM has drawn, and the caravan is what play has done on it. So each is undone alone."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.base import Amount, Count, Frozen, Key, Label, Level, Typed
from rules.core.play import Play
from rules.core.stage.tables import Row
from rules.core.time.clock import DAY

MOST_PLACES, MOST_LEGS, MOST_GOODS, MOST_SUPPLIES, MOST_LINKS = 1000, 3000, 100, 20, 20
LONGEST = 90 * DAY

Spot = Annotated[int, Field(ge=0, le=1000, description="In thousandths of the sheet, from its top left."), Typed]
Minutes = Annotated[int, Field(ge=1, le=LONGEST), Typed]
Bonfire = Literal["small_bonfire", "large_bonfire"]
"""The stored charts and the API of every game have the `bonfire` fields. Only a game's `travel` part acts on them."""


class Good(Frozen):
    """A line of a market's list. It never sells out."""

    id: Key
    rows: Key
    values: dict[str, Any]
    price: Amount


class PlaceParts(Frozen):
    secret: bool = Field(False, description="It is not there for players, nor for a journey.")
    bonfire: Bonfire | None = Field(None, description="The shelter of those who wait here.")
    page: Key | None = None
    scenes: tuple[Key, ...] = Field((), max_length=MOST_LINKS)
    encounters: tuple[Key, ...] = Field((), max_length=MOST_LINKS)
    market: bool = False
    pays: Annotated[int, Field(ge=0, le=100), Typed] = Field(50, description="Of a thing's price, in per cent.")


class Place(PlaceParts):
    id: Key
    name: Label
    x: Spot
    y: Spot
    goods: tuple[Good, ...] = ()


class LegParts(Frozen):
    secret: bool = False
    by_day: Key | None = Field(None, description="The page whose first rollable table is rolled in daylight.")
    by_night: Key | None = None
    rolls: Annotated[int, Field(ge=1, le=12), Typed] = Field(1, description="How often, spread evenly along it.")


class Leg(LegParts):
    id: Key
    between: tuple[Key, Key]
    minutes: Minutes


class Chart(Frozen):
    id: Key | None = None
    places: tuple[Place, ...] = ()
    legs: tuple[Leg, ...] = ()
    image: Key | None = None


class Supply(Frozen):
    name: Label = Field(description="Of the goods in the stash that it is drawn from.")
    amount: Count
    every: Minutes
    per: Literal["party", "person"]
    fuel: bool = Field(False, description="It feeds the vehicle's Bonfire, and is saved while waiting at a place's.")
    carried: int = 0
    """The minutes of an interval that has been begun."""


class Vehicle(Frozen):
    name: Label
    speed: Annotated[int, Field(ge=10, le=1000), Typed] = Field(100, description="In per cent of the legs' own pace.")
    health: Level = 10
    most_health: Count = 10
    hold: Amount | None = Field(None, description="How many things of the stash it carries.")
    bonfire: bool = False


class Underway(Frozen):
    toward: Key
    gone: int
    of: int
    """The leg's minutes as they were then, since the GM may change them or the vehicle."""
    returning: bool = False
    """It has turned its back on `toward`, and faces the place that it left."""


class Caravan(Frozen):
    at: Key | None = None
    """Or, while it is `underway`, the place that it last left."""
    underway: Underway | None = None
    bound: Key | None = None
    charted: bool = False
    """Set with the first drawing, so that redoing that cannot add a second chart beside a newer one."""
    supplies: tuple[Supply, ...] = ()
    vehicle: Vehicle | None = None
    met: Key | None = None
    """The scene or encounter that the last journey ended at. Only the GM knows it."""


class RoadRow(Row):
    leads_to: Key | None = None


class RoadTable(Frozen):
    name: str
    dice: str
    rows: tuple[RoadRow, ...]


class RoadTables(Frozen):
    """Read from the journal for one command, and never stored."""

    by_page: dict[str, RoadTable] = {}


def chart_of(play: Play) -> Chart:
    return next((each for each in play.others.values() if isinstance(each, Chart)), Chart())


def caravan_of(play: Play) -> Caravan:
    found = play.others.get("route")
    return found if isinstance(found, Caravan) else Caravan()


def tables_of(play: Play) -> dict[str, RoadTable]:
    found = play.others.get("road_tables")
    return found.by_page if isinstance(found, RoadTables) else {}
