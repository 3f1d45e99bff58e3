import pytest

from rules.core.parts.fight_display import Surroundings
from rules.games.infinity.combat.attack import Strike
from rules.games.infinity.combat.weapon_stats import damage_cap
from rules.games.infinity.sheet.rows import Weapon
from tests.rules.table import JUN, MEI, refused

FIST = Weapon(name="fist")
GUN = {"id": "gun", "name": "gun", "form": "gun", "high_speed": 5}
ARMED = {
    "weapons": [GUN, {"id": "bow", "name": "bow", "form": "bow"}, {"id": "rock", "name": "rock", "form": "thrown"}]
}


@pytest.fixture
def duel(film):
    """The foe has a base defence of 3 and armour of 2, and is active. No die succeeds unless it is entered."""
    hero = film.person(sheet=ARMED, strength=2, skills={"brawl": 1})
    foe = film.person(by=MEI, dexterity=3, perception=3, sheet=ARMED | {"armour": [{"name": "vest", "defence": 2}]})
    film.start(foe, hero)
    film.random.randint = lambda low, high: 2
    return hero, foe


def subtracted(film, attacker, target, weapon=FIST):
    return Strike(film.play(), attacker, target, weapon).defence()


def shown(film, character, **viewer):
    play = film.play(**viewer)
    return film.game.tracker.display.tags(play, play.fight.find(character), Surroundings({}))[-1].name.en


def aim_dice(film, attacker, target, **fields):
    terms = film.preview("attack", attacker, target=target, **fields).terms
    return sum(term.value for term in terms if getattr(term.label, "en", "") == "Aim")


def test_each_attack_suffered_costs_a_point_of_base_defence_until_the_round_ends(film, duel):
    hero, foe = duel
    met = []
    for _ in range(5):
        met.append(subtracted(film, hero, foe))
        film.do("attack", hero, target=foe, force=True)
    film.end_turns(foe, hero)
    film.do("next_round")
    assert [*met, subtracted(film, hero, foe)] == [5, 4, 3, 2, 2, 5]


@pytest.mark.parametrize(("action", "defence"), [("full_defence", 8), ("attack", 3), ("move", 5)])
def test_the_roster_shows_the_defence_that_attacks_subtract(film, duel, action, defence):
    hero, foe = duel
    film.do(action, foe, **({"target": hero, "all_out": True} if action == "attack" else {}))
    assert (subtracted(film, hero, foe), shown(film, foe)) == (defence, f"Defence {defence}")
    assert (subtracted(film, foe, hero), shown(film, hero)) == (0, "Defence 0")


def test_willpower_held_ready_shows_only_to_the_defender(film, duel):
    film.do("brace", duel[1], willpower=True)
    assert [shown(film, duel[1], by=viewer) for viewer in (MEI, JUN)] == ["Defence 8", "Defence 5"]


def test_defence_successes_need_a_first_turn_and_return_with_each(film):
    hero, foe = film.person(), film.person(dexterity=6, perception=6)
    film.start(hero, foe)
    film.random.randint = lambda low, high: 2

    def parry():
        return Strike(film.play(), hero, foe, FIST).parry

    assert parry() == 0
    with refused("caught_flat_footed"):
        film.do("act", foe, kind="reflex_action")
    film.end_turns(hero)
    assert parry() == 2
    film.do("attack", hero, target=foe, force=True)
    film.end_turns(foe)
    film.do("next_round")
    assert parry() == 0
    film.end_turns(hero)
    assert parry() == 2


def test_full_defence_lasts_until_the_next_standard_action(film, duel):
    hero, foe = duel
    film.do("full_defence", foe)
    film.end_turns(foe, hero)
    film.do("next_round")
    film.do("move", foe)
    assert subtracted(film, hero, foe) == 8
    film.do("act", foe, kind="standard")
    assert subtracted(film, hero, foe) == 5


def test_full_defence_cancels_the_high_speed_of_a_gun_that_is_seen(film, duel):
    hero, foe = duel
    film.do("full_defence", foe)
    assert subtracted(film, hero, foe, Weapon(**GUN)) == 8
    film.do("hide", hero)
    assert subtracted(film, hero, foe, Weapon(**GUN)) == 3


@pytest.mark.parametrize(("piercing", "defence"), [(0, 9), (4, 5), (9, 4)])
def test_piercing_cuts_shield_armour_and_natural_defence_but_not_cover(film, duel, piercing, defence):
    hero, foe = duel
    film.do("add_row", foe, rows="armour", values={"name": "shield", "defence": 1, "shield": True})
    for kind, bonus in (("natural", 2), ("cover", 1)):
        film.do("add_effect", foe, name=kind, bonus_type=kind, adjust={"defence": bonus})
    assert subtracted(film, hero, foe, Weapon(name="x", piercing=piercing)) == defence


def test_all_out_is_for_melee_and_aiming_for_ranged_weapons(film, duel):
    hero, foe = duel
    with refused("all_out_in_melee"):
        film.do("attack", foe, target=hero, weapon="gun", all_out=True)
    film.do("aim", foe)
    assert [aim_dice(film, foe, hero, weapon="gun", range_steps=steps) for steps in (3, 4)] == [1, 0]
    assert aim_dice(film, foe, hero) == 0
    film.do("edit", hero, sheet={"weapons": []})
    film.end_turns(foe)
    with refused("nothing_to_aim"):
        film.do("aim", hero)


@pytest.mark.parametrize(("then", "left"), [("swift", 1), ("move", 0), ("hit", 0), ("miss", 1)])
def test_an_aim_is_lost_by_moving_or_by_a_melee_hit(film, duel, then, left):
    hero, foe = duel
    film.do("aim", foe)
    if then in ("hit", "miss"):
        film.do("attack", hero, target=foe, faces=[10, 1] if then == "hit" else [2], force=True)
    else:
        film.do("act", foe, kind=then)
    assert aim_dice(film, foe, hero, weapon="gun") == left


@pytest.mark.parametrize(("weapon", "furthest"), [("gun", 5), ("bow", 8), ("rock", 2)])
def test_each_ranged_weapon_has_its_reach(film, duel, weapon, furthest):
    hero, foe = duel
    film.end_turns(foe)
    with refused("beyond_range"):
        film.do("attack", hero, target=foe, weapon=weapon, range_steps=furthest + 1)
    assert film.do("attack", hero, target=foe, weapon=weapon, range_steps=furthest)["success"] is False


def test_an_unarmed_cap_adds_strength_only_if_the_roll_uses_it(film):
    hero = film[film.person(strength=4, skills={"brawl": 2})]
    assert [damage_cap(hero, Weapon(name="x", form="unarmed", attribute=name)) for name in (None, "dexterity")] == [
        6,
        2,
    ]


def test_of_one_type_the_largest_bonus_and_the_largest_penalty_count(film):
    hero = film.person(strength=5)
    for modifier in (1, 3, -1, -2):
        film.do("add_effect", hero, name="x", bonus_type="morale", modifiers={"all": modifier})
    assert film.do("check", hero, attribute="strength")["pool"] == 5 + 3 - 2


def test_perceptions_insight_stacks_with_other_insight(film):
    hero = film.person(perception=6)
    film.do("add_effect", hero, name="x", bonus_type="insight", adjust={"defence": 2})
    assert film.derived(hero).defence == 1 + 1 + 2


@pytest.mark.parametrize(
    ("size", "counted", "strength", "dexterity", "defence", "pool"),
    [
        (9, False, 3, 3, 3, 4),
        (6, True, 3, 3, 3, 4),
        (9, True, 5, 3, 3, 4),
        (3, True, 2, 4, 4, 3),
        (4, True, 3, 3, 3, 4),
    ],
)
def test_size_counts_on_a_sheet_that_asks_for_it(film, size, counted, strength, dexterity, defence, pool):
    sheet = {"size": size, "size_adjusts": counted}
    hero, foe = film.person(sheet=sheet, skills={"brawl": 1}, strength=3, dexterity=3, perception=3), film.person()
    film.start(hero, foe)
    derived = film.derived(hero)
    assert (derived.attributes["strength"], derived.attributes["dexterity"]) == (strength, dexterity)
    assert (derived.defence, film.do("attack", hero, target=foe)["pool"]) == (defence, pool)


def test_a_large_body_keeps_its_natural_defence_when_flat_footed(film):
    hero, giant = film.person(), film.person(sheet={"size": 9, "size_adjusts": True}, dexterity=3, perception=3)
    film.start(hero, giant)
    assert subtracted(film, hero, giant) == 2
