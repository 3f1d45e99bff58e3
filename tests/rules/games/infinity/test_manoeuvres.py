import pytest

from rules.errors import RuleError
from rules.games.infinity.combat import defence
from tests.rules.table import refused

KNIFE = {"id": "knife", "name": "knife", "damage": 2}
GUN = {"id": "gun", "name": "gun", "form": "gun", "damage": 2, "bursts": ["short_burst"], "magazine": 4}
SKILLS = {"weaponry": 3, "firearms": 3, "brawl": 3}


@pytest.fixture
def duel(whole):
    """Pools of 8 against a defence of 3 + 2 armour, on the hero's turn."""
    hero = whole.person(strength=3, dexterity=3, perception=3, skills=SKILLS, sheet={"weapons": [KNIFE, GUN]})
    foe = whole.person(npc=True, dexterity=3, perception=3, sheet={"armour": [{"name": "vest", "defence": 2}]})
    whole.start(foe, hero)
    whole.end_turns(foe)
    return hero, foe


def dice(table, hero, foe, weapon="knife", **fields):
    return sum(term.value for term in table.preview("attack", hero, target=foe, weapon=weapon, **fields).terms)


@pytest.mark.parametrize(
    ("fields", "pool"),
    [
        ({}, 3),
        ({"charge": 9}, 6),
        ({"touch": True}, 5),
        ({"called_shot": "belly"}, -1),
        ({"called_shot": "head"}, -3),
        ({"weapon": "gun", "cover": 2}, 1),
        ({"weapon": "gun", "burst": "short_burst"}, 4),
    ],
)
def test_what_each_does_to_the_pool(whole, duel, fields, pool):
    assert dice(whole, *duel, **fields) == pool


def test_a_charge_takes_both_actions_and_lowers_defence_until_the_next_turn(whole, duel):
    hero, foe = duel
    whole.do("attack", hero, target=foe, weapon="knife", charge=2)
    assert (defence.against(whole.play(), hero), set(whole.play().fight.place_of(hero).spent)) == (
        1,
        {"standard", "move"},
    )
    whole.end_turns(hero)
    whole.do("next_round")
    whole.end_turns(foe)
    assert defence.against(whole.play(), hero) == 3


def test_a_block_adds_the_better_skill(whole, duel):
    whole.do("block", duel[0])
    assert defence.against(whole.play(), duel[0]) == 6


def test_the_prone_are_easier_to_stab_and_harder_to_shoot(whole, duel):
    whole.do("go_prone", duel[1])
    assert (dice(whole, *duel), dice(whole, *duel, "gun")) == (7, -1)


def test_a_called_shot_afflicts_and_a_touch_does_no_harm(whole, duel):
    hero, foe = duel
    before = whole.world
    whole.do("attack", hero, target=foe, weapon="knife", touch=True, faces=[8] * 5)
    assert whole.track(foe) == "20P"
    whole.world = before
    whole.do("attack", hero, target=foe, weapon="knife", called_shot="eyes", modifier=13, faces=[8] * 6)
    assert whole.ailments(foe)["dazzled"] >= 4


def test_bursts_empty_the_magazine_until_it_is_reloaded(whole, duel):
    hero, foe = duel
    whole.do("attack", hero, target=foe, weapon="gun", burst="short_burst")
    whole.end_turns(hero)
    whole.do("next_round")
    whole.end_turns(foe)
    with refused("out_of_rounds"):
        whole.do("attack", hero, target=foe, weapon="gun", burst="short_burst")
    whole.do("reload", hero, weapon="gun")
    whole.do("attack", hero, target=foe, weapon="gun", burst="short_burst")
    assert whole.row(hero, "weapons", "gun").fired == 3


def test_a_grapple_holds_both_until_it_is_let_go(whole, duel):
    hero, foe = duel
    whole.do("manoeuvre", hero, target=foe, kind="grapple", faces=[8] * 6)
    with refused("in_a_grapple"):
        whole.do("move", hero)
    assert defence.against(whole.play(), foe) == 2
    whole.do("let_go", hero)
    assert defence.against(whole.play(), foe) == 5


@pytest.mark.parametrize(("faces", "prone"), [([8] * 6, True), ([2] * 6, False)])
def test_a_trip_is_a_contest(whole, duel, faces, prone):
    whole.do("manoeuvre", duel[0], target=duel[1], kind="trip", faces=faces)
    assert whole.play().fight.place_of(duel[1]).prone == prone


def test_in_a_surprise_round_the_instigator_goes_first_and_the_unaware_not_at_all(whole):
    quick, aware, instigator = whole.person(), whole.person(), whole.person(npc=True)
    whole.prepare(quick, aware, instigator)
    for character, total in ((quick, 20), (aware, 10), (instigator, 1)):
        whole.do("set_initiative", character, total=total)
    whole.do("surprise", instigator=instigator, aware=[aware])
    whole.do("start")
    whole.end_turns(instigator)
    whole.do("full_defence", aware)
    with refused("one_action_in_a_surprise"):
        whole.do("move", aware)
    whole.end_turns(aware)
    whole.do("next_round")
    assert (whole.view().round, whole.view().active) == (2, quick)


def test_with_the_chapter_off_they_are_refused(film):
    hero, foe = film.person(skills=SKILLS), film.person(npc=True)
    film.start(hero, foe)
    for command, fields in (("block", {}), ("attack", {"target": foe, "charge": 1})):
        with refused("chapter_off"):
            film.do(command, hero, **fields)


def test_a_block_leaves_no_move_for_a_charge(whole, duel):
    hero, foe = duel
    whole.do("block", hero)
    with pytest.raises(RuleError):
        whole.do("attack", hero, target=foe, weapon="knife", charge=2)


def test_a_called_shot_that_is_all_absorbed_does_nothing(whole, duel):
    hero, foe = duel
    whole.do("add_effect", foe, name="殼", hardness=20, adjust={"perception": -3})
    whole.do("attack", hero, target=foe, weapon="knife", called_shot="eyes", modifier=60)
    assert ("afflicted" in whole.codes, whole.track(foe)) == (False, "20P")


def test_a_called_shot_gives_no_dodge_to_a_target_who_is_caught_unaware(whole):
    hero, foe = whole.person(strength=9, skills=SKILLS), whole.person(npc=True, dexterity=3, perception=3)
    whole.start(hero, foe)
    assert dice(whole, hero, foe, "unarmed") - dice(whole, hero, foe, "unarmed", called_shot="head") == 3


def test_a_called_shot_from_hiding_gives_no_dodge(whole):
    hero, lurker = whole.person(dexterity=3, perception=3), whole.person(npc=True, skills=SKILLS)
    whole.start(hero, lurker, hidden=[lurker])
    whole.end_turns(hero)
    assert dice(whole, lurker, hero, "unarmed") - dice(whole, lurker, hero, "unarmed", called_shot="head") == 3


@pytest.mark.parametrize(("strength", "defence_left", "gained"), [(5, 2, 2), (2, 5, 2), (5, 0, 0)])
def test_a_charge_gains_no_more_than_strength_or_defence(whole, strength, defence_left, gained):
    hero = whole.person(strength=strength, skills=SKILLS, sheet={"overrides": {"defence": defence_left}})
    foe = whole.person(npc=True)
    whole.start(hero, foe)
    assert dice(whole, hero, foe, "unarmed", charge=9) - dice(whole, hero, foe, "unarmed") == gained
    whole.do("attack", hero, target=foe, weapon="unarmed", charge=9)
    assert defence.against(whole.play(), hero) == defence_left - gained


def test_a_charge_is_the_one_action_of_a_surprise_round(whole):
    hero, foe = whole.person(strength=3, dexterity=3, perception=3), whole.person(npc=True)
    whole.prepare(hero, foe)
    whole.do("surprise", instigator=hero)
    whole.do("start")
    whole.do("attack", hero, target=foe, weapon="unarmed", charge=2)
    assert whole.play().fight.place_of(hero).charged == 2


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"charge": 1, "all_out": True}, "charge_or_all_out"), ({"cover": 2}, "cover_at_range")],
)
def test_what_a_melee_attack_cannot_be_combined_with(whole, duel, fields, code):
    with refused(code):
        whole.do("attack", duel[0], target=duel[1], weapon="knife", **fields)


@pytest.mark.parametrize("fields", [{"charge": 1}, {"all_out": True}])
def test_the_fatigued_neither_charge_nor_attack_all_out(whole, duel, fields):
    hero, foe = duel
    whole.do("afflict", hero, condition="fatigue", points=1)
    assert not whole.panel().acting.may_exert
    with refused("too_tired"):
        whole.do("attack", hero, target=foe, weapon="knife", **fields)


@pytest.fixture
def gunfight(whole):
    """A pool of 8 with high speed 2, against a defence of 3."""
    hero = whole.person(dexterity=3, skills=SKILLS, sheet={"weapons": [GUN | {"high_speed": 2}]})
    foe = whole.person(npc=True, dexterity=3, perception=3)
    whole.start(foe, hero)
    whole.end_turns(foe)
    return hero, foe


def test_a_gun_has_no_high_speed_when_its_user_says_that_the_target_is_close(whole, gunfight):
    assert dice(whole, *gunfight, "gun") == 7
    assert dice(whole, *gunfight, "gun", point_blank=True) == 5


@pytest.mark.parametrize(("metres", "pool"), [(1, 5), (5, 5), (6, 7)])
def test_a_board_measures_whether_a_gun_is_within_five_metres(whole, gunfight, metres, pool):
    hero, foe = gunfight
    whole.do("set_board", width=10, height=4)
    whole.do("put", hero, cell=[0, 0])
    whole.do("put", foe, cell=[metres, 0])
    assert dice(whole, hero, foe, "gun") == pool


def test_a_bow_that_is_too_strong_costs_dice_and_cannot_be_shot_lying_down(whole):
    bows = [{"id": f"draw{draw}", "name": "bow", "form": "bow", "draw": draw} for draw in (2, 4)]
    hero, foe = whole.person(strength=2, sheet={"weapons": bows}), whole.person(npc=True)
    whole.start(hero, foe)
    assert dice(whole, hero, foe, "draw2") - dice(whole, hero, foe, "draw4") == 4
    with refused("beyond_range"):
        whole.do("attack", hero, target=foe, weapon="draw4", range_steps=7)
    whole.do("go_prone", hero)
    with refused("no_bow_lying_down"):
        whole.do("attack", hero, target=foe, weapon="draw2")


def test_a_blow_from_the_ground_loses_a_success(whole, duel):
    hero, foe = duel
    whole.do("go_prone", hero)
    whole.do("attack", hero, target=foe, weapon="knife", faces=[8, 8, 8])
    assert whole.track(foe) == "18P 2L"


def test_weaponry_blocks_only_with_a_melee_weapon(whole):
    hero = whole.person(skills={"weaponry": 3})
    whole.start(hero, whole.person(npc=True))
    with refused("cannot_block"):
        whole.do("block", hero)
