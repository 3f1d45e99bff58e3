"""Markets. The party trades from its stash, at the place where it is."""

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
from rules.travel.commands.chart import RouteCommand, find_place, put_place
from rules.travel.roads import Roads
from rules.travel.state import MOST_GOODS, Good, Place, caravan_of, chart_of


def _listed(place: Place, values: RowValues) -> Good | None:
    name = stash_goods.name_of(values)
    return next((each for each in place.goods if is_named(stash_goods.name_of(each.values), name)), None)


def offered_for(place: Place, values: RowValues) -> int | None:
    """For one. The market's own price comes before the thing's, so nothing can be bought and sold back for more."""
    listed = _listed(place, values)
    price = listed.price if listed else values.get("price")
    return None if price is None else price * place.pays // 100


def _market(play: Play) -> Place:
    here = Roads(chart_of(play), caravan_of(play)).here
    if here is None or not here.market:
        raise RuleError("no_market_here")
    play.relied_on.add("route")
    return here


def _check_price(values: RowValues, seen: int | None, now: int) -> None:
    if seen is not None and seen != now:
        raise RuleError("market_price_changed", name=values["name"], seen=seen, now=now)


class ListGoods(RouteCommand):
    """Puts something on a place's list, or changes its price: a `template` from the library, or an item by `name`."""

    type: Literal["list_goods"] = "list_goods"
    place: Key
    rows: Key = Field("items", description="The library that `template` is in: `items`, `weapons` or `armour`.")
    template: Key | None = None
    name: Label | None = None
    price: Amount | None = Field(None, description="By default, the library's.")

    def _goods(self, play: Play, place: Place) -> Good:
        if self.template:
            pick(dict.fromkeys(PORTABLE), self.rows, "rows")
            rows, values = self.rows, pick(play.ruleset.library(self.rows), self.template, "template").model_dump()
        elif self.name:
            rows, values = "items", Item(name=self.name, price=self.price).model_dump()
        else:
            raise InvalidError("missing", field="name")
        price = values.get("price") if self.price is None else self.price
        if price is None:
            raise InvalidError("missing", field="price")
        listed = _listed(place, values) or Good(id=play.dice.new_id(), rows=rows, values=values, price=price)
        return listed.but(price=price)

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        new = self._goods(play, place)
        goods = {each.id: each for each in (*place.goods, new)}
        if len(goods) > MOST_GOODS:
            raise RuleError("too_many_goods", most=MOST_GOODS)
        put_place(play, place.but(market=True, goods=tuple(goods.values())))
        play.emit("goods_listed", name=place.name, row=new.values["name"], price=new.price, only=GM_ONLY)
        play.result["goods"] = new.id


class UnlistGoods(RouteCommand):
    """Takes something off a place's list."""

    type: Literal["unlist_goods"] = "unlist_goods"
    place: Key
    goods: Key

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        put_place(play, place.but(goods=tuple(each for each in place.goods if each.id != self.goods)))
        play.emit("place_edited", name=place.name, only=GM_ONLY)


class BuyGoods(RouteCommand):
    """Pays from the stash, and puts them in it."""

    gm_only = False
    type: Literal["buy_goods"] = "buy_goods"
    goods: Key
    count: Count = 1
    price: Amount | None = Field(None, description="Of one, as the buyer saw it. If it has changed, nothing is bought.")

    def run(self, play: Play) -> None:
        found = next((each for each in _market(play).goods if each.id == self.goods), None)
        if found is None:
            raise RuleError("not_for_sale")
        _check_price(found.values, self.price, found.price)
        price, money = found.price * self.count, play.stash.money
        if price > money:
            raise RuleError("cannot_pay", price=price, money=money)
        play.stash = play.stash.but(money=money - price)
        for values in (
            [found.values | {"count": self.count}] if "count" in found.values else [found.values] * self.count
        ):
            stash_goods.stow(play, found.rows, values)
        play.emit("goods_bought", row=found.values["name"], count=self.count, price=price, money=money - price)
        play.result |= {"price": price, "money": money - price}


class SellGoods(RouteCommand):
    """Sells a row of the stash: all of it, unless a `count` is given."""

    gm_only = False
    type: Literal["sell_goods"] = "sell_goods"
    row: Key
    count: Quantity | None = None
    price: Amount | None = Field(None, description="For one, as the seller saw it. If it has changed, nothing is sold.")

    def run(self, play: Play) -> None:
        market, (_, going) = _market(play), stash_goods.take_out(play, self.row, self.count)
        each = offered_for(market, going)
        if each is None:
            raise RuleError("no_buyer", name=going["name"])
        _check_price(going, self.price, each)
        price = each * going.get("count", 1)
        play.stash = play.stash.but(money=stash_goods.checked_amount(play.stash.money + price))
        play.emit("goods_sold", price=price, money=play.stash.money, **stash_goods.event_values(going))
        play.result |= {"price": price, "money": play.stash.money}


COMMANDS = (ListGoods, UnlistGoods, BuyGoods, SellGoods)
