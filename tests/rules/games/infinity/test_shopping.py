import pytest

from rules.games.infinity.checks import pools
from rules.games.infinity.derived import scores, summary, totals
from rules.games.infinity.economy import ledger
from tests.entries import PISTOL, TIDES
from tests.rules.table import JUN, MEI, refused

PLENTY = {"plots": dict.fromkeys("DCBAS", 9), "points": 200_000, "xp": 50}


@pytest.fixture
def buyer(whole):
    return whole.person(by=MEI, strength=2, sheet={"plots": {"D": 1, "C": 2}, "points": 4000})


def test_a_bloodline_is_bought_rank_by_rank_and_installs_all_that_it_has(whole, buyer):
    tides = whole.stock(TIDES)
    assert whole.do("buy_entry", buyer, MEI, entry=tides) == {"price": "D+600", "balance": "CC+3400"}
    assert (len(whole[buyer].sheet.powers), [each.max for each in whole.derived(buyer).energies.values()]) == (4, [6])
    assert whole.do("buy_entry", buyer, MEI, entry=tides)["price"] == "C+1200"
    assert [(term.label, term.value) for term in summary.explain_value(whole[buyer], "perception").terms[1:]] == [
        ("潮汐血統", 4)
    ]
    assert (len(whole[buyer].sheet.powers), len(whole[buyer].sheet.holdings)) == (8, 1)
    with refused("already_owned"):
        whole.do("buy_entry", buyer, MEI, entry=tides)
    assert str(ledger.worth(whole[buyer].sheet)) == "CCD+4000"


def test_a_second_tap_does_not_buy_the_next_rank(whole, buyer):
    tides = whole.stock(TIDES)
    whole.do("buy_entry", buyer, MEI, entry=tides, level=0)
    with refused("already_owned"):
        whole.do("buy_entry", buyer, MEI, entry=tides, level=0)


def test_a_bought_gun_fires(whole, buyer):
    whole.do("buy_entry", buyer, MEI, entry=whole.stock(PISTOL))
    foe = whole.person(npc=True)
    whole.start(buyer, foe)
    whole.do("attack", buyer, target=foe, weapon=whole.row(buyer, "weapons", "霜鴉短銃").id, faces=[8, 8, 8, 2, 2])
    assert whole.track(foe) == "18P 2L"


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ({"tiers": [{"price": "B+100"}]}, "cannot_afford"),
        ({"tiers": [{"price": "1", "needs": {"strength": 3}}]}, "needs_more"),
        ({"tiers": [{"price": "1", "needs": {"occult": 1}}]}, "needs_more"),
        ({}, "no_price"),
        ({"kind": "talent"}, "no_talent_point"),
        ({"proposed_by": "mei", "tiers": [{"price": "1"}]}, "only_proposed"),
        ({"secret": True, "tiers": [{"price": "1"}]}, "not_found"),
    ],
)
def test_what_stands_in_the_way_is_named(whole, buyer, entry, code):
    with refused(code):
        whole.do("buy_entry", buyer, MEI, entry=whole.stock({"name": "x", **entry}))


def test_only_the_gm_gives_and_only_the_owner_buys(whole, buyer):
    gun = whole.stock(PISTOL)
    with refused("gm_only"):
        whole.do("buy_entry", buyer, MEI, entry=gun, gift=True)
    with refused("not_yours"):
        whole.do("buy_entry", buyer, JUN, entry=gun)
    assert whole.do("buy_entry", buyer, entry=gun, gift=True)["balance"] == "CCD+4000"


def test_one_bloodline_each_unless_the_gm_forces_a_second_whose_bonus_does_not_stack(whole):
    rich = whole.person(sheet=PLENTY)
    first, second = (
        whole.stock({"name": name, "kind": "bloodline", "tiers": [{"rank": "D", "grants": grants}]})
        for name, more in (("甲", 2), ("乙", 3))
        for grants in [{"adjust": {"strength": more}, "bonus_type": "innate"}]
    )
    assert whole.do("buy_entry", rich, entry=first)["price"] == "D+600"
    with refused("one_of_a_kind"):
        whole.do("buy_entry", rich, entry=second)
    whole.do("buy_entry", rich, entry=second, force=True)
    assert scores.attribute_score(whole[rich], "strength") == 4


def test_two_flaws_pay_for_a_talent_and_a_quirk_gives_xp(whole):
    hero = whole.person()
    for name, kind in (("a", "flaw"), ("b", "flaw"), ("c", "talent"), ("d", "quirk")):
        whole.do("buy_entry", hero, entry=whole.stock({"name": name, "kind": kind}))
    assert whole.balance(hero) == "2XP"
    with refused("no_talent_point"):
        whole.do("buy_entry", hero, entry=whole.stock({"name": "e", "kind": "talent"}))


def test_a_pool_that_is_gained_again_grows_by_5_3_1_1(whole):
    hero, sizes = whole.person(), []
    for name in "abcdef":
        tier = {"price": "0", "energies": [{"name": "氣", "bonus": 2}]}
        whole.do("buy_entry", hero, entry=whole.stock({"name": name, "kind": "energy", "tiers": [tier]}))
        sizes += [each.max for each in whole.derived(hero).energies.values()]
    assert sizes == [2, 7, 10, 11, 12, 12]


@pytest.mark.parametrize(("accept", "dice"), [(True, 4), (False, 2)])
def test_a_later_edit_is_offered_once_and_never_forced(whole, buyer, accept, dice):
    def edition(bonus):
        tier = {"price": "1", "grants": {"modifiers": {"all": bonus}}}
        return whole.stock({"id": "luck", "name": "運", "kind": "title", "tiers": [tier]})

    def offered():
        return whole.game.catalogue.updates(whole[buyer], whole.world.others, whole.ruleset)

    whole.do("buy_entry", buyer, MEI, entry=edition(1))
    assert offered() == ()
    edition(3)
    [update] = offered()
    assert pools.pool_for(whole[buyer], "resolve", None).size == 2
    whole.do("take_update", buyer, MEI, entry="luck", row=update.row, accept=accept)
    assert (pools.pool_for(whole[buyer], "resolve", None).size, offered()) == (dice, ())


def test_removing_a_holding_takes_what_came_with_it(whole, buyer):
    whole.do("buy_entry", buyer, entry=whole.stock(TIDES))
    whole.do("remove_row", buyer, rows="holdings", row=whole[buyer].sheet.holdings[0].id)
    assert (whole[buyer].sheet.powers, whole[buyer].sheet.energies) == ((), ())


def test_a_second_ring_takes_the_place_of_the_first_only_with_that_chapter_on(film, whole):
    for table, expected in ((whole, 3), (film, 4)):
        hero = table.person()
        for name, more in (("甲", 1), ("乙", 2)):
            tier = {"price": "0", "grants": {"adjust": {"strength": more}}}
            table.do("buy_entry", hero, entry=table.stock({"name": name, "slot": "ring", "tiers": [tier]}))
        assert scores.attribute_score(table[hero], "strength") == expected


def test_every_entry_that_we_ship_can_be_bought_to_its_last_rank_and_every_power_used(whole):
    catalogue, foe = whole.game.catalogue, whole.person(npc=True, health=999)
    assert (len(catalogue.starter()), {each.kind for each in catalogue.starter()}) == (30, set(catalogue.kinds))
    pool = {"energies": [{"name": name, "bonus": 99} for name in ("魔力", "內力")]}
    for ware in catalogue.starter():
        catalogue.check(ware, whole.ruleset)
        hero, key = whole.person(sheet=PLENTY | pool, resolve=5, composure=5), whole.stock(dict(ware) | {"id": "w"})
        for _ in ware.tiers:
            whole.do("buy_entry", hero, entry=key, force=True)
        whole.start(hero, foe)
        for power in whole[hero].sheet.powers:
            whole.do("use_power", hero, power=power.id, targets=[foe][: power.most_targets], force=True)
            assert whole.sentences()
        whole.do("finish")
        whole.do("close")


def test_two_items_of_one_name_stay_apart(whole, buyer):
    for defence in (1, 2):
        entry = {"name": "護符", "tiers": [{"price": "1", "grants": {"adjust": {"defence": defence}}}]}
        whole.do("buy_entry", buyer, MEI, entry=whole.stock(entry))
    assert [(each.count, each.adjust["defence"]) for each in whole[buyer].sheet.holdings] == [(1, 1), (1, 2)]


def test_a_pool_that_two_holdings_give_outlasts_the_first(whole, buyer):
    for name in ("甲", "乙"):
        entry = {"name": name, "kind": "technique", "tiers": [{"price": "1", "energies": [{"name": "內力"}]}]}
        whole.do("buy_entry", buyer, MEI, entry=whole.stock(entry))
    whole.do("remove_row", buyer, MEI, rows="holdings", row=whole.row(buyer, "holdings", "甲").id)
    assert [each.name for each in whole[buyer].sheet.energies] == ["內力"]


def test_armour_that_has_lost_its_slot_does_not_guard(whole, buyer):
    bare = totals.value_of(whole[buyer], "defence")
    for name, defence in (("板甲", 5), ("皮甲", 1)):
        tier = {"price": "1", "armour": [{"name": name, "defence": defence}]}
        entry = {"name": name, "kind": "armour", "slot": "body_armour", "tiers": [tier]}
        whole.do("buy_entry", buyer, MEI, entry=whole.stock(entry))
    assert totals.value_of(whole[buyer], "defence") == bare + 1


def test_editing_a_list_of_choices_names_them_in_the_log(whole):
    hero = whole.person(by=MEI, sheet={"weapons": [{"id": "g", "name": "槍"}]})
    whole.do("edit_row", hero, MEI, rows="weapons", row="g", values={"bursts": ["short_burst"]})
    assert "短點射" in whole.sentences(language="hant")[0]


def test_the_shop_warns_of_a_power_that_nothing_can_pay_for(whole, buyer):
    catalogue = whole.game.catalogue
    spell = catalogue.entry_type(
        name="火球", tiers=[{"price": "1", "powers": [{"name": "火球", "cost": 1, "pool": "魔力"}]}]
    )
    mage = whole.person(sheet={"energies": [{"name": "魔力"}]})
    warned = [bool(catalogue.offer(spell, whole[each], whole.ruleset).caution) for each in (buyer, mage)]
    assert warned == [True, False]
