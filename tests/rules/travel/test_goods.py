import pytest

from rules.tracker.commands.loot import spoils
from tests.rules.table import MEI, refused


@pytest.fixture
def coal(trip):
    trip.do("fund", amount=30)
    return trip.do("list_goods", place=trip.town, template="coal", price=3)["goods"]


def test_the_party_buys_from_its_stash_and_sells_for_half(trip, coal):
    assert trip.do("buy_goods", by=MEI, goods=coal, count=4) == {"price": 12, "money": 18}
    assert trip.do("sell_goods", by=MEI, row=trip.world.stash.goods[0].id, count=3) == {"price": 3, "money": 21}
    with refused("cannot_pay"):
        trip.do("buy_goods", by=MEI, goods=coal, count=8)
    assert trip.held("煤") == 1


def test_there_is_no_trade_away_from_the_market_or_without_a_price(trip, coal):
    trip.do("stock", name="怪石")
    with refused("no_buyer"):
        trip.do("sell_goods", by=MEI, row=trip.world.stash.goods[0].id)
    trip.do("travel", to=trip.bridge)
    with refused("no_market_here"):
        trip.do("buy_goods", by=MEI, goods=coal)


def test_a_bought_weapon_is_whole_on_the_sheet(trip, coal):
    trip.do("buy_goods", by=MEI, goods=trip.do("list_goods", place=trip.town, rows="weapons", template="axe")["goods"])
    trip.do("withdraw", trip.mei, MEI, row=trip.world.stash.goods[0].id)
    assert (trip[trip.mei].sheet.weapons[0].damage, trip.world.stash.money) == ("1d10+2", 20)


@pytest.fixture
def won(trip):
    trip.prepare(trip.mei)
    [foe] = trip.do("add_foes", foe="bandit")["characters"]
    trip.do("start")
    trip.do("damage", foe, amount=99)
    return [each.id for each in spoils(trip.play()) if each.fallen and each.price]


def test_loot_is_taken_once_and_after_the_fight(trip, won):
    with refused("wrong_phase"):
        trip.do("loot", take=won)
    trip.do("finish")
    trip.do("loot", take=won)
    assert trip.sentences(MEI) == ["Into the stash: Steam revolver × 1", "Into the stash: Greatcoat × 1"]
    with refused("already_looted"):
        trip.do("loot", take=won[:1])


def test_a_looted_encounter_is_reused_with_its_gear(trip, won):
    trip.do("finish")
    trip.do("loot", take=won)
    trip.encounter = trip.do("reuse")["encounter"]
    assert len([each for each in spoils(trip.play()) if each.price]) == 2


def test_a_named_npc_loses_what_is_taken(trip):
    villain = trip.hero(npc=True)
    trip.do("edit", villain, sheet={"money": 7, "items": [{"name": "鑰匙"}]})
    trip.start(trip.mei, villain)
    trip.do("finish")
    trip.do("loot", take=[each.id for each in spoils(trip.play())])
    assert (trip[villain].sheet.money, trip[villain].sheet.items) == (0, ())
    assert (trip.world.stash.money, trip.held("鑰匙")) == (7, 1)


def test_a_foe_that_is_kept_has_lost_what_was_taken(trip, won):
    trip.do("finish")
    trip.do("loot", take=won)
    sheet = trip[won[0].partition(":")[0]].sheet
    assert not [each for each in (*sheet.weapons, *sheet.armour) if each.price]
