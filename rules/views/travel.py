"""The route and its markets as one viewer may see them."""

from collections.abc import Container

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import View
from rules.core.goods import stash_goods
from rules.core.goods.stash import Stash
from rules.core.text import Name
from rules.travel.commands.market import price_offered
from rules.travel.roads import Roads
from rules.travel.state import Caravan, Chart, Leg, Place, Vehicle


class PlaceView(View):
    """This is a place on the map. Its `page` is null unless the viewer may open that journal page."""

    id: str
    name: str
    x: int
    y: int
    secret: bool
    bonfire: str | None
    market: bool
    page: str | None
    scenes: tuple[str, ...] = Field(description="Only the GM gets these and the `encounters`.")
    encounters: tuple[str, ...]


class LegView(View):
    """This is the road between two places."""

    id: str
    between: tuple[str, str]
    minutes: int = Field(description="The leg takes this long at the vehicle's speed.")
    secret: bool = Field(description="The leg is secret, or one of its ends is.")
    by_day: str | None = Field(description="Only the GM gets this and `by_night`.")
    by_night: str | None


class SupplyView(View):
    """This is a rule for what time uses up. The stash has `held` of its goods."""

    name: str
    amount: int
    every: int
    per: str
    fuel: bool
    held: int


class Whereabouts(View):
    """This says where the party is: `at` a place, or on the road `toward` one. Its `spot` is its x and y."""

    at: str | None = Field(description="It is null on the road, and before the party has been put anywhere.")
    toward: str | None
    bound: str | None = Field(description="This is the goal of a journey that was cut short.")
    spot: tuple[int, int] | None


class RouteView(Whereabouts):
    """This is the whole map with the party on it. Players get no secret places or legs."""

    places: tuple[PlaceView, ...]
    legs: tuple[LegView, ...]
    supplies: tuple[SupplyView, ...]
    vehicle: Vehicle | None
    picture: str | None
    met: str | None = Field(description="The last journey ended at this scene or encounter. Only the GM gets it.")


class Tradable(View):
    """This is something that a market sells or is offered. The stash has `held` of it."""

    id: str
    name: Name
    price: int | None = Field(description="This is the price of one. It is null if the market will not take it.")
    held: int


class MarketView(View):
    """This is a place's market. It `pays` a percentage of a thing's price, and `money` is what the stash has."""

    place: str
    name: str
    open: bool = Field(description="The party is there. Otherwise only the GM gets the list.")
    money: int
    pays: int
    sells: tuple[Tradable, ...]
    buys: tuple[Tradable, ...] = Field(description="These are the rows of the stash, with the market's offers.")


def show_place(place: Place, viewer: Viewer, readable: Container[str] = ()) -> PlaceView:
    """Returns a place as the viewer may see it. `readable` has the ids of the journal pages that they may open."""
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
        minutes=roads.minutes_for(leg),
        secret=not roads.knows(leg),
        by_day=leg.by_day if viewer.gm else None,
        by_night=leg.by_night if viewer.gm else None,
    )


def whereabouts(roads: Roads, caravan: Caravan) -> Whereabouts:
    """Returns where the party is. No secret place is named, so every viewer gets the same."""
    bound = caravan.bound if caravan.bound in roads.places else None
    if roads.underway:
        return Whereabouts(at=None, toward=roads.underway.end.id, bound=bound, spot=roads.underway.position())
    if roads.here:
        return Whereabouts(at=roads.here.id, toward=None, bound=bound, spot=(roads.here.x, roads.here.y))
    return Whereabouts(at=None, toward=None, bound=bound, spot=None)


def show_supplies(caravan: Caravan, stash: Stash) -> tuple[SupplyView, ...]:
    """Returns the party's supplies, each with how much of it the stash holds."""
    views = []
    for supply in caravan.supplies:
        view = SupplyView(
            name=supply.name,
            amount=supply.amount,
            every=supply.every,
            per=supply.per,
            fuel=supply.fuel,
            held=stash_goods.count_named(stash, supply.name),
        )
        views.append(view)
    return tuple(views)


def show_route(
    chart: Chart,
    caravan: Caravan,
    stash: Stash,
    viewer: Viewer,
    readable: Container[str] = (),
    picture: str | None = None,
) -> RouteView:
    """Returns the map as the viewer may see it. `readable` has the ids of the journal pages that they may open."""
    roads = Roads(chart, caravan)
    if viewer.gm:
        places = chart.places
        legs = chart.legs
    else:
        places = tuple(roads.places.values())
        legs = tuple(roads.legs)
    party = whereabouts(roads, caravan)
    return RouteView(
        at=party.at,
        toward=party.toward,
        bound=party.bound,
        spot=party.spot,
        places=tuple(show_place(place, viewer, readable) for place in places),
        legs=tuple(_show_leg(leg, roads, viewer) for leg in legs),
        supplies=show_supplies(caravan, stash),
        vehicle=caravan.vehicle,
        picture=picture,
        met=caravan.met if viewer.gm else None,
    )


def _goods_for_sale(place: Place, stash: Stash) -> tuple[Tradable, ...]:
    """Returns the market's price list."""
    goods = []
    for listing in place.goods:
        name = stash_goods.name_of(listing.values)
        goods.append(Tradable(id=listing.id, name=name, price=listing.price, held=stash_goods.count_named(stash, name)))
    return tuple(goods)


def _offers_for_stash(place: Place, stash: Stash) -> tuple[Tradable, ...]:
    """Returns each row of the stash, with what the market would pay for one of it."""
    offers = []
    for row in stash.goods:
        offer = Tradable(
            id=row.id,
            name=stash_goods.name_of(row.values),
            price=price_offered(place, row.values),
            held=row.values.get("count", 1),
        )
        offers.append(offer)
    return tuple(offers)


def show_market(place: Place, is_here: bool, stash: Stash, viewer: Viewer) -> MarketView:
    """Returns a place's market. Players see its prices only while the party is there."""
    is_open = is_here and place.market
    shows_prices = is_open or viewer.gm
    return MarketView(
        place=place.id,
        name=place.name,
        open=is_open,
        money=stash.money,
        pays=place.pays if shows_prices else 0,
        sells=_goods_for_sale(place, stash) if shows_prices else (),
        buys=_offers_for_stash(place, stash) if is_open else (),
    )
