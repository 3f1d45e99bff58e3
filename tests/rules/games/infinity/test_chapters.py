"""Damage types, conditions, morality and the Lord God's services."""

import pytest

from rules.games.infinity.checks import pools
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import health
from tests.rules.table import MEI, refused

SILVER = {"toughness": 4, "bypass": "silver"}


@pytest.mark.parametrize(
    ("guards", "blow", "left"),
    [
        (SILVER, {"L": 6}, "18P 2L"),
        (SILVER, {"L": 6, "qualities": ["silver"]}, "14P 6L"),
        (SILVER, {"L": 6, "damage_type": "heat"}, "14P 6L"),
        ({"resists": {"heat": 2, "all_energy": 3}}, {"L": 6, "damage_type": "heat"}, "17P 3L"),
        ({"absorption": 1, "conversion": 2, "toughness": 1}, {"L": 6}, "16P 1B 3L"),
        ({"full_absorption": 9}, {"L": 6, "damage_type": "poison"}, "14P 6L"),
        ({"immune": ["poison"]}, {"L": 6, "damage_type": "poison"}, "20P"),
        ({"toughness": 5}, {"L": 6, "damage_type": "psychic"}, "14P 6L"),
        ({"hardness": 2}, {"B": 6}, "16P 4B"),
        ({}, {"fall": 14}, "16P 4L"),
    ],
)
def test_what_a_guard_leaves_of_a_blow(whole, guards, blow, left):
    hero = whole.person(sheet={"holdings": [{"name": "殼", **guards}]})
    assert whole.preview("damage", hero, **blow).result == left
    whole.do("damage", hero, **blow)
    assert whole.track(hero) == left


def test_with_the_chapter_off_a_type_changes_nothing(film):
    hero = film.person(sheet={"armour": [{"name": "甲", "reduction": 2}]})
    film.do("damage", hero, L=6, damage_type="heat")
    assert film.track(hero) == "16P 4L"


def test_a_condition_costs_dice_only_with_its_chapter_on(film, whole):
    for table, expected in ((whole, 3), (film, 5)):
        hero = table.person(strength=3, stamina=3, skills={"athletics": 2})
        table.do("afflict", hero, condition="fatigue", points=2)
        assert pools.pool_for(table[hero], "strength", "athletics").size == expected


def test_past_the_higher_key_attribute_it_is_severe(whole):
    hero = whole.person(strength=2, dexterity=3, perception=3)
    whole.start(hero, whole.person(npc=True))
    whole.do("afflict", hero, condition="entangled", points=3)
    assert whole.derived(hero).speed == 2
    whole.do("afflict", hero, condition="entangled", points=4)
    assert (whole.derived(hero).speed, whole.derived(hero).defence) == (0, 0)
    with refused("too_ill"):
        whole.do("move", hero)


def test_severe_dizziness_is_a_swoon_until_it_eases(whole):
    hero = whole.person(stamina=2, resolve=2)
    whole.do("afflict", hero, condition="dizzy", points=3)
    assert not vitals.is_conscious(whole[hero])
    whole.do("afflict", hero, condition="dizzy", points=-1)
    assert vitals.is_conscious(whole[hero])


def test_the_victim_rolls_to_shake_points_off_on_arrival_and_at_a_rest(whole):
    hardy = whole.person(stamina=30, resolve=30)
    whole.do("afflict", hardy, condition="nausea", points=3, resist=True)
    assert whole.ailments(hardy) == {}
    whole.do("afflict", hardy, condition="nausea", points=3)
    whole.do("recover", hardy, minutes=15)
    assert whole.ailments(hardy) == {}


def test_remorse_keeps_morality_and_its_lack_lowers_it(whole):
    hero = whole.person(by=MEI)
    whole.do("sin", hero, MEI, level=5, faces=[8, 1, 1, 1])
    assert whole[hero].sheet.morality == 7
    whole.do("sin", hero, MEI, level=5, faces=[2, 2, 2, 2])
    assert whole[hero].sheet.morality == 6
    with refused("no_sin_to_them"):
        whole.do("sin", hero, MEI, level=7)


def test_the_last_of_morality_brings_a_derangement(whole):
    hero = whole.person(sheet={"morality": 1})
    whole.do("sin", hero, level=1, faces=[2, 2])
    assert [each.kind for each in whole[hero].sheet.holdings] == ["derangement"]


def test_a_resurrection_costs_all_that_the_dead_were_worth_and_is_had_once(whole):
    dead = whole.person(sheet={"plots": {"D": 2}, "points": 4600})
    friend = whole.person(sheet={"plots": {"D": 5}, "points": 10_000})
    whole.do("buy_entry", dead, entry=whole.stock({"name": "血", "kind": "bloodline", "tiers": [{"rank": "D"}]}))
    whole.do("set_dead", dead)
    assert whole.do("buy_service", friend, service="resurrection", patient=dead)["price"] == "DD+4600"
    assert (whole.status(dead), whole.balance(friend)) == ("ok", "DDD+5400")
    whole.do("set_dead", dead)
    with refused("resurrected_before"):
        whole.do("buy_service", friend, service="resurrection", patient=dead)


def test_a_curse_is_lifted_at_the_price_of_its_rank(whole):
    hero = whole.person(sheet={"points": 1000})
    whole.do("add_effect", hero, name="咒")
    whole.do("buy_service", hero, service="lifting", rank="B", effect=whole[hero].effects[0].id)
    assert (whole.effects(hero), whole.balance(hero)) == ([], "400")


@pytest.mark.parametrize(
    ("command", "fields"), [("sin", {"level": 1}), ("open_gene_lock", {}), ("buy_service", {"service": "organ"})]
)
def test_a_chapter_that_is_off_says_so(film, command, fields):
    with refused("chapter_off"):
        film.do(command, film.person(sheet={"points": 999}), **fields)


@pytest.mark.parametrize(
    ("condition", "guard", "track"),
    [
        ("burning", {"hardness": 9}, "17P 3L"),
        ("burning", {"immune": ["heat"]}, "20P"),
        ("bleeding", {"hardness": 9, "full_absorption": 9}, "17P 3L"),
    ],
)
def test_burning_is_heat_and_nothing_guards_against_bleeding(whole, condition, guard, track):
    sheet = {
        "holdings": [{"name": "殼", **guard}],
        "conditions": [{"name": "x", "kind": condition, "harms": True, "points": 3}],
    }
    victim = whole.person(sheet=sheet)
    play = whole.play()
    health.suffer_conditions(play, victim)
    assert str(vitals.track_of(play[victim])) == track
