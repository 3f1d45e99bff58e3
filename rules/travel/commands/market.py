"""The commands for markets. The GM lists goods, and the party trades from its stash at the place where it is."""

from typing import Literal

from pydantic import Field

from rules.characters import Item
from rules.core.base import Amount, Count, Key, Label
from rules.core.commands.stash import Quantity
from rules.core.events import GM_ONLY
from rules.core.goods import stash_goods
from rules.core.goods.stash import PORTABLE
from rules.core.goods.stash_goods import RowValues
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.text import is_named
from rules.errors import InvalidError, RuleError
from rules.travel.commands.base import RouteCommand
from rules.travel.commands.chart import find_place, replace_place
from rules.travel.roads import Roads
from rules.travel.state import MOST_GOODS, Good, Place, caravan_of, chart_of


def _listing_for(place: Place, thing: RowValues) -> Good | None:
    """Returns the line of a place's price list that has the same name as the thing, if there is one."""
    name = stash_goods.name_of(thing)
    for listing in place.goods:
        if is_named(stash_goods.name_of(listing.values), name):
            return listing
    return None


def price_offered(place: Place, thing: RowValues) -> int | None:
    """Returns what a market pays for one of a thing, rounded down. Returns None if the thing has no price."""
    # The market's own price comes before the thing's, so that nothing can be bought and sold back for more.
    listing = _listing_for(place, thing)
    price = listing.price if listing else thing.get("price")
    if price is None:
        return None
    return price * place.pays // 100


def _market_here(play: Play) -> Place:
    """Returns the place where the party is. Raises RuleError if it is on the road, or the place has no market."""
    here = Roads(chart_of(play), caravan_of(play)).here
    if here is None or not here.market:
        raise RuleError("no_market_here")
    # A trade depends on the party being here, so the journey cannot be undone before the trade is.
    play.relied_on.add("route")
    return here


def _check_price_unchanged(thing: RowValues, price_seen: int | None, price_now: int) -> None:
    """Raises RuleError if the sender named a price, and the GM has changed it since their page was drawn."""
    if price_seen is not None and price_seen != price_now:
        raise RuleError("market_price_changed", name=thing["name"], seen=price_seen, now=price_now)


class ListGoods(RouteCommand):
    """Puts something on a place's price list, or changes its price.

    It is either a `template` from the library, or a plain item with a `name`.
    """

    type: Literal["list_goods"] = "list_goods"
    place: Key
    rows: Key = Field("items", description="The `template` is in this library: `items`, `weapons` or `armour`.")
    template: Key | None = None
    name: Label | None = None
    price: Amount | None = Field(None, description="By default, the price is the library's.")

    def _thing(self, play: Play) -> RowValues:
        """Returns what is to be sold, as the JSON of its row. Raises InvalidError if it is unknown or not named."""
        if self.template:
            # This refuses a library of things that a stash cannot hold.
            pick(dict.fromkeys(PORTABLE), self.rows, "rows")
            template = pick(play.ruleset.library(self.rows), self.template, "template")
            thing: RowValues = template.model_dump()
            return thing
        if self.name:
            return Item(name=self.name, price=self.price).model_dump()
        raise InvalidError("missing", field="name")

    def _listing(self, play: Play, place: Place) -> Good:
        """Returns the line for the price list. If the place lists the thing already, only its price changes."""
        thing = self._thing(play)
        price = self.price
        if price is None:
            price = thing.get("price")
        if price is None:
            raise InvalidError("missing", field="price")

        old_listing = _listing_for(place, thing)
        if old_listing:
            return old_listing.but(price=price)
        rows = self.rows if self.template else "items"
        return Good(id=play.dice.new_id(), rows=rows, values=thing, price=price)

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        new_listing = self._listing(play, place)
        listings = {listing.id: listing for listing in place.goods}
        listings[new_listing.id] = new_listing
        if len(listings) > MOST_GOODS:
            raise RuleError("too_many_goods", most=MOST_GOODS)
        replace_place(play, place.but(market=True, goods=tuple(listings.values())))
        thing_name = new_listing.values["name"]
        play.emit("goods_listed", name=place.name, row=thing_name, price=new_listing.price, only=GM_ONLY)
        play.result["goods"] = new_listing.id


class UnlistGoods(RouteCommand):
    """Takes something off a place's price list."""

    type: Literal["unlist_goods"] = "unlist_goods"
    place: Key
    goods: Key

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        listings = tuple(listing for listing in place.goods if listing.id != self.goods)
        replace_place(play, place.but(goods=listings))
        play.emit("place_edited", name=place.name, only=GM_ONLY)


def _find_listing(market: Place, listing_id: str) -> Good:
    """Returns a line of the market's price list. Raises RuleError if there is none with this id."""
    for listing in market.goods:
        if listing.id == listing_id:
            return listing
    raise RuleError("not_for_sale")


def _put_in_stash(play: Play, listing: Good, count: int) -> None:
    """Adds bought goods to the stash. A thing that has no count of its own takes one row for each piece."""
    if "count" in listing.values:
        stash_goods.stow(play, listing.rows, listing.values | {"count": count})
    else:
        for _ in range(count):
            stash_goods.stow(play, listing.rows, listing.values)


class BuyGoods(RouteCommand):
    """Buys goods with the stash's money, and puts them in the stash."""

    gm_only = False
    uses_stash = True
    concerns_everyone = False
    type: Literal["buy_goods"] = "buy_goods"
    goods: Key
    count: Count = 1
    price: Amount | None = Field(
        None, description="This is the price of one, as the buyer saw it. If it has changed, nothing is bought."
    )

    def run(self, play: Play) -> None:
        listing = _find_listing(_market_here(play), self.goods)
        _check_price_unchanged(listing.values, self.price, listing.price)
        cost = listing.price * self.count
        if cost > play.stash.money:
            raise RuleError("cannot_pay", price=cost, money=play.stash.money)

        money_left = play.stash.money - cost
        play.stash = play.stash.but(money=money_left)
        _put_in_stash(play, listing, self.count)
        play.emit("goods_bought", row=listing.values["name"], count=self.count, price=cost, money=money_left)
        play.result |= {"price": cost, "money": money_left}


class SellGoods(RouteCommand):
    """Sells a row of the stash. All of it is sold, unless a `count` is given."""

    gm_only = False
    uses_stash = True
    concerns_everyone = False
    type: Literal["sell_goods"] = "sell_goods"
    row: Key
    count: Quantity | None = None
    price: Amount | None = Field(
        None, description="This is the offer for one, as the seller saw it. If it has changed, nothing is sold."
    )

    def run(self, play: Play) -> None:
        market = _market_here(play)
        _, sold = stash_goods.take_out(play, self.row, self.count)
        unit_price = price_offered(market, sold)
        if unit_price is None:
            raise RuleError("no_buyer", name=sold["name"])
        _check_price_unchanged(sold, self.price, unit_price)

        proceeds = unit_price * sold.get("count", 1)
        money = stash_goods.checked_amount(play.stash.money + proceeds)
        play.stash = play.stash.but(money=money)
        play.emit("goods_sold", price=proceeds, money=money, **stash_goods.event_values(sold))
        play.result |= {"price": proceeds, "money": money}


COMMANDS = (ListGoods, UnlistGoods, BuyGoods, SellGoods)
