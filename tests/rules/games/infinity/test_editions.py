"""A holding is wholly one edition of one entry."""

import pytest

from rules.games.infinity.derived import scores
from tests.rules.table import MEI, refused


@pytest.fixture
def buyer(whole):
    return whole.person(by=MEI, strength=2, stamina=3, resolve=4, sheet={"points": 1000})


def stock(table, kind, *tiers, key="entry", **fields):
    return table.stock(
        {"id": key, "name": "霜", "kind": kind, "tiers": [{"price": "1"} | tier for tier in tiers], **fields}
    )


def strength(amount):
    return {"grants": {"adjust": {"strength": amount}}}


def gun(damage):
    return {"weapons": [{"name": "霜鴉", "form": "gun", "damage": damage, "magazine": 8}]}


def offered(table, buyer):
    updates = table.game.catalogue.updates(table[buyer], table.world.others, table.ruleset)
    return [change.en for update in updates for change in update.changes]


def answer(table, buyer, accept=True):
    table.do("take_update", buyer, MEI, entry="entry", row=table[buyer].sheet.holdings[0].id, accept=accept)


def test_declined_numbers_do_not_arrive_with_the_next_rank(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "bloodline", strength(1), strength(1)))
    stock(whole, "bloodline", strength(5), strength(1))
    assert offered(whole, buyer) == ["Passive: Strength +1 → Strength +5"]
    answer(whole, buyer, accept=False)
    with refused("take_the_edit_first"):
        whole.do("buy_entry", buyer, MEI, entry="entry")
    assert (scores.attribute_score(whole[buyer], "strength"), offered(whole, buyer)) == (3, [])
    answer(whole, buyer)
    whole.do("buy_entry", buyer, MEI, entry="entry")
    assert scores.attribute_score(whole[buyer], "strength") == 8


def test_an_edit_of_a_rank_that_is_not_owned_is_no_obstacle(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "bloodline", strength(1), strength(1)))
    stock(whole, "bloodline", strength(1) | {"price": "9"}, strength(3))
    assert offered(whole, buyer) == []
    whole.do("buy_entry", buyer, MEI, entry="entry")
    assert scores.attribute_score(whole[buyer], "strength") == 6


def test_an_edited_pool_takes_its_new_formula_and_stays_spent(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "energy", {"energies": [{"name": "氣", "first": "stamina"}]}))
    whole.do("energy", buyer, MEI, pool=whole.row(buyer, "energies", "氣").id, amount="-2")
    stock(whole, "energy", {"energies": [{"name": "真氣", "first": "stamina", "second": "resolve"}]})
    answer(whole, buyer)
    assert [(pool.current, pool.max) for pool in whole.derived(buyer).energies.values()] == [(5, 7)]


def test_an_edited_gun_is_not_reloaded(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "weapon", gun(4)))
    whole.do("edit_row", buyer, MEI, rows="weapons", row=whole.row(buyer, "weapons", "霜鴉").id, values={"fired": 5})
    stock(whole, "weapon", gun(6))
    answer(whole, buyer)
    assert [(weapon.damage, weapon.fired) for weapon in whole[buyer].sheet.weapons] == [(6, 5)]


def test_gear_in_the_stash_is_not_given_again_by_an_edit_or_a_rank(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "weapon", gun(4), gun(5)))
    whole.do("deposit", buyer, MEI, row=whole.row(buyer, "weapons", "霜鴉").id)
    for damage in (6, 7):
        stock(whole, "weapon", gun(damage), gun(9))
        answer(whole, buyer)
        assert whole[buyer].sheet.weapons == ()
    with refused("gear_elsewhere"):
        whole.do("buy_entry", buyer, MEI, entry="entry")


def test_gear_that_comes_back_from_the_stash_is_offered_the_edit_that_it_missed(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "weapon", gun(4)))
    whole.do("deposit", buyer, MEI, row=whole.row(buyer, "weapons", "霜鴉").id)
    stock(whole, "weapon", gun(6))
    assert offered(whole, buyer) == []
    [thing] = whole.world.stash.goods
    whole.do("withdraw", buyer, MEI, row=thing.id)
    answer(whole, buyer)
    assert [weapon.damage for weapon in whole[buyer].sheet.weapons] == [6]


def test_what_has_been_used_up_stays_so(whole, buyer):
    for _ in range(3):
        whole.do("buy_entry", buyer, MEI, entry=stock(whole, "item", {}, consumable=True))
    whole.do("edit_row", buyer, MEI, rows="holdings", row=whole[buyer].sheet.holdings[0].id, values={"count": 1})
    stock(whole, "item", strength(1), consumable=True)
    answer(whole, buyer)
    assert [holding.count for holding in whole[buyer].sheet.holdings] == [1]


def test_entries_of_one_name_are_bought_apart(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "technique", {}))
    other = stock(whole, "technique", {"price": "900"}, {"price": "10"}, key="other")
    assert whole.do("buy_entry", buyer, MEI, entry=other)["price"] == "900"
    assert [(holding.entry, holding.level) for holding in whole[buyer].sheet.holdings] == [("entry", 1), ("other", 1)]


def test_only_the_gm_says_that_a_namesake_is_this_entry(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=stock(whole, "technique", {}))
    other = stock(whole, "technique", strength(2), {"price": "10"}, key="other")
    row = whole[buyer].sheet.holdings[0].id
    with refused("gm_only"):
        whole.do("take_update", buyer, MEI, entry=other, row=row)
    whole.do("take_update", buyer, entry=other, row=row)
    assert whole.do("buy_entry", buyer, MEI, entry=other)["price"] == "10"


def test_a_purchase_is_refused_if_the_price_or_the_entry_is_not_the_one_seen(whole, buyer):
    stock(whole, "item", {})
    seen = whole.world.others["entry"].edition
    stock(whole, "item", {"price": "500"})
    with refused("entry_price_changed"):
        whole.do("buy_entry", buyer, MEI, entry="entry", price="1")
    with refused("ware_changed"):
        whole.do("buy_entry", buyer, MEI, entry="entry", edition=seen)
    assert whole.do("buy_entry", buyer, MEI, entry="entry", price="500")["balance"] == "500"


def test_an_eye_art_without_a_price_costs_as_a_bloodline(whole):
    hero = whole.person(sheet={"plots": {"D": 1, "C": 1}, "points": 1800})
    key = whole.stock({"name": "鷹眼", "kind": "eye_art", "tiers": [{"rank": "D"}, {"rank": "C"}]})
    assert [whole.do("buy_entry", hero, entry=key)["price"] for _ in range(2)] == ["D+600", "C+1200"]


def test_the_text_of_every_rank_is_kept(whole, buyer):
    key = stock(whole, "technique", {"text": "甲" * 40_000}, {"text": "乙" * 40_000})
    for _ in range(2):
        whole.do("buy_entry", buyer, MEI, entry=key)
    text = whole[buyer].sheet.holdings[0].text
    assert (text.count("甲"), text.count("乙")) == (40_000, 40_000)


def test_more_text_than_a_sheet_holds_is_refused_by_name(whole, buyer):
    key = stock(whole, "technique", *[{"text": "甲" * 45_000}] * 5)
    for _ in range(4):
        whole.do("buy_entry", buyer, MEI, entry=key)
    with refused("sheet_texts_too_long"):
        whole.do("buy_entry", buyer, MEI, entry=key)
