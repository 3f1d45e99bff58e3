"""What conditions do while their chapter is on."""

import pytest

from rules.characters import MOST_ROWS
from rules.games.infinity.combat import defence
from rules.games.infinity.derived import vitals
from tests.rules.table import refused

HARDY = {"stamina": 5, "resolve": 5, "composure": 5}


@pytest.fixture
def troubled(whole):
    """Someone with 2 nausea and 3 fear, whose every die succeeds."""
    hero = whole.person(**HARDY)
    whole.do("afflict", hero, condition="nausea", points=2)
    whole.do("afflict", hero, condition="fear", points=3)
    whole.random.randint = lambda low, high: 8
    return hero


@pytest.mark.parametrize(("minutes", "left"), [(14, {"nausea": 2, "fear": 3}), (15, {"nausea": 2}), (30, {})])
def test_each_short_rest_is_one_save_against_the_worst_condition(whole, troubled, minutes, left):
    whole.do("recover", troubled, minutes=minutes)
    assert whole.ailments(troubled) == left


def test_parts_of_a_short_rest_add_up(whole, troubled):
    for minutes in (10, 5):
        whole.do("recover", troubled, minutes=minutes)
    assert whole.ailments(troubled) == {"nausea": 2}


def test_a_player_can_choose_the_condition_that_a_rest_eases(whole, troubled):
    nausea = whole.row(troubled, "conditions", "Nausea")
    whole.do("recover", troubled, minutes=15, condition=nausea.id)
    assert whole.ailments(troubled) == {"fear": 3}


def test_a_short_rest_on_the_clock_is_one_save_too(whole, troubled):
    whole.do("advance", minutes=15, rest=True)
    assert whole.ailments(troubled) == {"nausea": 2}


def test_a_long_rest_takes_the_lower_key_attribute_off_one_condition(whole):
    hero = whole.person(stamina=2, resolve=5, composure=5)
    whole.do("afflict", hero, condition="nausea", points=5)
    whole.do("afflict", hero, condition="fear", points=1)
    whole.do("recover", hero, minutes=480, long_rests=1)
    assert whole.ailments(hero) == {"nausea": 3, "fear": 1}


@pytest.mark.parametrize(("condition", "speed"), [("entangled", 5), ("paralysis", 11)])
def test_only_entanglement_halves_speed_before_its_points_come_off(whole, condition, speed):
    hero = whole.person(strength=3, dexterity=4)
    whole.do("afflict", hero, condition=condition, points=1)
    assert whole.derived(hero).speed == speed


def test_the_frozen_thaw_a_point_a_round_in_a_fight_and_out_of_one(whole):
    hero = whole.person(strength=5)
    whole.do("afflict", hero, condition="frozen", points=5)
    whole.do("end_round", hero)
    whole.start(hero)
    whole.end_turns(hero)
    whole.do("next_round")
    assert whole.ailments(hero) == {"frozen": 3}
    whole.do("finish")
    whole.do("advance", minutes=1)
    assert whole.ailments(hero) == {}


def test_fire_and_frost_undo_each_other(whole):
    hero = whole.person(strength=5)
    whole.do("afflict", hero, condition="frozen", points=2)
    whole.do("afflict", hero, condition="burning", points=5)
    assert whole.ailments(hero) == {"burning": 3}


def test_more_frost_wounds_the_icebound(whole):
    hero = whole.person(stamina=30)
    whole.do("afflict", hero, condition="frozen", points=2)
    whole.do("afflict", hero, condition="frozen", points=4, resist=True)
    assert (whole.ailments(hero), whole.track(hero)) == ({"frozen": 2}, "16P 4L")


def test_the_retching_have_only_a_move_action(whole):
    hero = whole.person(stamina=2)
    whole.start(hero, whole.person(npc=True))
    whole.do("afflict", hero, condition="nausea", points=3)
    with refused("too_ill"):
        whole.do("full_defence", hero)
    whole.do("move", hero)
    with refused("too_ill"):
        whole.do("act", hero, kind="swift")


def test_the_retching_are_offered_no_second_move_on_a_board(whole):
    hero = whole.person(stamina=2)
    whole.start(hero, whole.person(npc=True))
    whole.do("set_board", width=20, height=4)
    whole.do("put", hero, cell=[0, 0])
    whole.do("afflict", hero, condition="nausea", points=3)
    with refused("no_way"):
        whole.preview("move", hero, to=[whole.derived(hero).speed + 1, 0])


def test_a_sleeper_wakes_when_hurt(whole):
    hero = whole.person()
    whole.do("afflict", hero, condition="drowsy", points=9)
    assert not vitals.is_conscious(whole[hero])
    whole.do("damage", hero, B=1)
    assert vitals.is_conscious(whole[hero])


def test_each_attack_wears_the_defence_of_the_deaf_twice_as_fast(whole):
    hero, foe = whole.person(dexterity=4, perception=4), whole.person(npc=True)
    whole.start(hero, foe)
    whole.end_turns(hero)
    whole.do("afflict", hero, condition="ringing", points=5)
    whole.do("attack", foe, target=hero, weapon="unarmed", faces=[2])
    assert defence.against(whole.play(), hero) == 2


@pytest.mark.parametrize(
    ("fields", "catastrophic"),
    [({"points": 6}, False), ({"points": 7}, True), ({"points": 7, "by_power": True}, False)],
)
def test_a_catastrophe_begins_past_twice_the_higher_key_attribute(whole, fields, catastrophic):
    hero = whole.person(stamina=2, perception=3)
    whole.do("afflict", hero, condition="dazzled", **fields)
    assert ("devastated" in whole.codes) == catastrophic
    whole.do("recover", hero, minutes=4 * 24 * 60, long_rests=4)
    assert ("dazzled" in whole.ailments(hero)) == catastrophic


def test_with_the_chapter_off_there_is_no_catastrophe(film):
    hero = film.person()
    film.do("afflict", hero, condition="pain", points=50)
    assert (film.status(hero), film[hero].sheet.attributes.stamina) == ("ok", 1)


def test_catastrophic_pain_lowers_three_attributes_once(whole):
    hero = whole.person(**HARDY)
    whole.do("afflict", hero, condition="pain", points=24)
    whole.do("afflict", hero, condition="pain", points=24)
    attributes = whole[hero].sheet.attributes
    assert (attributes.stamina, attributes.resolve, attributes.composure) == (3, 4, 4)


def test_catastrophic_fatigue_damages_strength_first(whole):
    hero = whole.person(strength=3, dexterity=3, stamina=3)
    whole.do("afflict", hero, condition="fatigue", points=8)
    assert whole[hero].sheet.attribute_damage == {"strength": 1, "dexterity": 1}


def test_a_condition_that_a_full_sheet_has_no_room_for_is_refused(whole):
    hero = whole.person(sheet={"conditions": [{"name": f"curse {number}"} for number in range(MOST_ROWS)]})
    with refused("too_many_conditions"):
        whole.do("afflict", hero, condition="burning", points=1)
    assert len(whole[hero].sheet.conditions) == MOST_ROWS
