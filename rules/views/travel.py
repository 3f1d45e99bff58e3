"""The route and its markets as one viewer may see them."""

from collections.abc import Container

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import View
from rules.core.goods import stash_goods
from rules.core.goods.stash import Stash
from rules.core.text import Name
from rules.travel.commands.market import offered_for
from rules.travel.roads import Roads
from rules.travel.state import Caravan, Chart, Leg, Place, Vehicle


class PlaceView(View):
    id: str
    name: str
    x: int
    y: int
    secret: bool
    bonfire: str | None
    market: bool
    page: str | None
    scenes: tuple[str, ...] = Field(description="GM only, as are `encounters`.")
    encounters: tuple[str, ...]


class LegView(View):
    id: str
    between: tuple[str, str]
    minutes: int = Field(description="At the vehicle's speed.")
    secret: bool = Field(description="It is, or one of its ends.")
    by_day: str | None = Field(description="GM only, as is `by_night`.")
    by_night: str | None


class SupplyView(View):
    name: str
    amount: int
    every: int
    per: str
    fuel: bool
    held: int


class Whereabouts(View):
    at: str | None = Field(description="Null on the road, or before the party has been put anywhere.")
    toward: str | None
    bound: str | None = Field(description="The end of a journey that was cut short.")
    spot: tuple[int, int] | None


class RouteView(Whereabouts):
    places: tuple[PlaceView, ...]
    legs: tuple[LegView, ...]
    supplies: tuple[SupplyView, ...]
    vehicle: Vehicle | None
    picture: str | None
    met: str | None = Field(description="GM only: the scene or encounter that the last journey ended at.")


class Tradable(View):
    id: str
    name: Name
    price: int | None = Field(description="Of one. Null if the market will not take it.")
    held: int


class MarketView(View):
    place: str
    name: str
    open: bool = Field(description="The party is there. Otherwise only the GM gets the list.")
    money: int
    pays: int
    sells: tuple[Tradable, ...]
    buys: tuple[Tradable, ...] = Field(description="The rows of the stash.")


def show_place(place: Place, viewer: Viewer, readable: Container[str] = ()) -> PlaceView:
    return PlaceView(
        id=place.id,
        name=place.name,
        x=place.x,
        y=place.y,
        secret=place.secret,
        bonfire=place.bonfire,
        market=place.market,
        page=place.page if place.page in readable else None,
        scenes=place.scenes if viewer.gm else (),
        encounters=place.encounters if viewer.gm else (),
    )


def _show_leg(leg: Leg, roads: Roads, viewer: Viewer) -> LegView:
    return LegView(
        id=leg.id,
        between=leg.between,
        minutes=roads.length(leg),
        secret=leg.secret or not roads.places.keys() >= set(leg.between),
        by_day=leg.by_day if viewer.gm else None,
        by_night=leg.by_night if viewer.gm else None,
    )


def whereabouts(roads: Roads, caravan: Caravan) -> Whereabouts:
    here, hop = roads.here, roads.underway
    return Whereabouts(
        at=here.id if here else None,
        toward=hop.end.id if hop else None,
        bound=caravan.bound if caravan.bound in roads.places else None,
        spot=hop.spot() if hop else (here.x, here.y) if here else None,
    )


def show_supplies(caravan: Caravan, stash: Stash) -> tuple[SupplyView, ...]:
    return tuple(
        SupplyView(**each.model_dump(exclude={"carried"}), held=stash_goods.count_named(stash, each.name))
        for each in caravan.supplies
    )


def show_route(
    chart: Chart,
    caravan: Caravan,
    stash: Stash,
    viewer: Viewer,
    readable: Container[str] = (),
    picture: str | None = None,
) -> RouteView:
    """`readable` are the pages that the viewer may open."""
    roads = Roads(chart, caravan)
    places, legs = (chart.places, chart.legs) if viewer.gm else (tuple(roads.places.values()), tuple(roads.legs))
    return RouteView(
        **dict(whereabouts(roads, caravan)),
        places=tuple(show_place(each, viewer, readable) for each in places),
        legs=tuple(_show_leg(each, roads, viewer) for each in legs),
        supplies=show_supplies(caravan, stash),
        vehicle=caravan.vehicle,
        picture=picture,
        met=caravan.met if viewer.gm else None,
    )


def show_market(place: Place, is_here: bool, stash: Stash, viewer: Viewer) -> MarketView:
    is_open = is_here and place.market
    names = ((each, stash_goods.name_of(each.values)) for each in place.goods if is_open or viewer.gm)
    return MarketView(
        place=place.id,
        name=place.name,
        open=is_open,
        money=stash.money,
        pays=place.pays if is_open or viewer.gm else 0,
        sells=tuple(
            Tradable(id=each.id, name=name, price=each.price, held=stash_goods.count_named(stash, name))
            for each, name in names
        ),
        buys=tuple(
            Tradable(
                id=each.id,
                name=stash_goods.name_of(each.values),
                price=offered_for(place, each.values),
                held=each.values.get("count", 1),
            )
            for each in (stash.goods if is_open else ())
        ),
    )
