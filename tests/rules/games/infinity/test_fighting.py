import pytest

from rules.errors import RuleError
from rules.games.infinity.combat.weapon_stats import damage_cap
from rules.games.infinity.sheet.rows import Weapon
from tests.rules.table import MEI, refused

KNIFE = {"id": "w", "name": "knife", "damage": 2}


@pytest.fixture
def duel(film):
    """A pool of 8 against a defence of 3 + 2 armour, once the defender has had a turn."""
    hero = film.person(strength=3, skills={"weaponry": 3}, sheet={"weapons": [KNIFE]})
    foe = film.person(dexterity=3, perception=3, sheet={"armour": [{"name": "vest", "defence": 2}]})
    film.start(foe, hero)
    return hero, foe


def pool(film, hero, foe, **fields):
    return sum(term.value for term in film.preview("attack", hero, target=foe, weapon="w", **fields).terms)


def test_there_is_no_stance_step_and_ties_go_to_composure(film):
    quick, calm = film.person(dexterity=3), film.person(composure=3)
    film.prepare(quick, calm)
    for each in (quick, calm):
        film.do("initiative", each, faces=[5])
    film.do("start")
    assert (film.view().phase, film.view().order) == ("turns", (calm, quick))


def test_whoever_has_had_no_turn_is_flat_footed(film):
    hero = film.person(strength=3, skills={"weaponry": 3}, sheet={"weapons": [KNIFE]})
    foe = film.person(dexterity=3, perception=3)
    film.start(hero, foe)
    assert pool(film, hero, foe) == 8
    film.end_turns(hero)
    assert pool(film, hero, foe) == 5


@pytest.mark.parametrize(
    ("weapon", "attack", "expected"),
    [
        ({}, {}, 3),
        ({"piercing": 5}, {}, 5),
        ({"high_speed": 5}, {}, 6),
        ({}, {"all_out": True}, 5),
        ({}, {"range_steps": 2}, 1),
    ],
)
def test_what_changes_an_attacks_pool(film, duel, weapon, attack, expected):
    film.do("edit_row", duel[0], rows="weapons", row="w", values=weapon)
    assert pool(film, *duel, **attack) == expected


def test_full_defence_and_willpower(film, duel):
    hero, foe = duel
    film.do("full_defence", foe)
    film.do("brace", foe, willpower=True)
    film.end_turns(foe)
    assert pool(film, hero, foe) == 3 - 3 - 3


@pytest.mark.parametrize(
    ("form", "expected"), [("unarmed", 10), ("melee", 11), ("thrown", 11), ("bow", 11), ("gun", 9)]
)
def test_each_form_of_attack_has_its_cap(film, form, expected):
    hero = film.person(strength=6, skills={"brawl": 1, "weaponry": 2, "athletics": 3, "archery": 4, "firearms": 5})
    assert damage_cap(film[hero], Weapon(name="x", form=form, damage=2, draw=3)) == expected


@pytest.mark.parametrize(
    ("faces", "declared", "track"), [([8, 8, 8], 1, "18P 2L"), ([8, 8, 1], 2, "20P"), ([10] * 9 + [1] * 3, 0, "12P 8L")]
)
def test_damage_is_successes_less_those_declared_up_to_the_cap(film, duel, faces, declared, track):
    hero, foe = duel
    film.end_turns(foe)
    film.do("attack", hero, target=foe, weapon="w", faces=faces, defence_successes=declared)
    assert film.track(foe) == track


def test_actions_trade_downward_and_a_reflex_spends_the_next_swift(film, duel):
    hero, foe = duel
    film.end_turns(foe, hero)
    film.do("next_round")
    film.do("act", hero, kind="reflex_action")
    film.end_turns(foe)
    film.do("act", hero, kind="swift")
    film.do("move", hero)
    with refused("no_action"):
        film.do("act", hero, kind="swift")


def test_burning_fast_healing_and_worsening_run_by_themselves(film):
    burning, mending, dying = film.person(), film.person("3L"), film.person("19B 1A", npc=True)
    film.do("afflict", burning, condition="burning", points=2)
    film.do("add_effect", mending, name="x", fast_healing=2)
    film.start(burning, mending, dying)
    film.end_turns(burning)
    assert film.track(burning) == "18P 2L"
    film.end_turns(mending)
    assert (film.track(mending), film.track(dying)) == ("19P 1L", "18B 2A")


def test_someone_reeling_faints_on_a_failed_check_and_willpower_buys_a_round(film):
    hero, foe = film.person("20B"), film.person()
    film.start(hero, foe)
    film.do("reel", hero, faces=[9])
    with refused("not_conscious"):
        film.do("move", hero)
    film.do("stay_awake", hero)
    film.do("move", hero)
    film.end_turns(hero, foe)
    assert not film[hero].awake


@pytest.mark.parametrize("ending", ["finish", "leave"])
def test_a_round_awake_ends_with_its_fight(film, ending):
    hero, foe = film.person("20L"), film.person()
    film.start(hero, foe)
    film.do("stay_awake", hero)
    film.do(ending, hero if ending == "leave" else None)
    assert not film[hero].awake


def test_what_is_bought_outside_a_fight_is_not_carried_into_one(film):
    awake, steadied = film.person("20L"), film.person("20B")
    film.do("stay_awake", awake)
    film.do("reel", steadied, faces=[10, 1])
    assert (film[awake].awake, film[steadied].steadied) == (True, True)
    film.start(awake, steadied)
    assert (film[awake].awake, film[steadied].steadied) == (False, False)


@pytest.mark.parametrize("by_clock", [True, False])
def test_a_round_awake_ends_when_time_passes(film, by_clock):
    hero = film.person("20L")
    film.do("stay_awake", hero)
    if by_clock:
        film.do("advance", minutes=1)
    else:
        film.do("end_round", hero)
    assert not film[hero].awake


def test_an_object_gets_no_turn_but_still_burns(film):
    door, hero = film.person(sheet={"object": True}), film.person()
    film.do("afflict", door, condition="burning", points=2)
    film.start(door, hero)
    assert (film.view().active, film.track(door)) == (hero, "18P 2A")


@pytest.mark.parametrize("energy", [None, "removed"])
def test_a_power_with_no_pool_to_pay_from_is_refused_by_name(film, energy):
    costly = {"id": "w", "name": "火球", "cost": 2, "energy": energy}
    hero, foe = film.person(sheet={"powers": [costly | {"id": "p"}], "weapons": [costly]}), film.person()
    film.start(hero, foe)
    for command, fields in (("use_power", {"power": "p"}), ("attack", {"target": foe, "weapon": "w"})):
        with pytest.raises(RuleError) as caught:
            film.do(command, hero, **fields)
        assert (caught.value.code, caught.value.values["name"]) == ("pool_missing", "火球")
    assert film.panel().acting.weapon == "unarmed"


@pytest.mark.parametrize(("given", "rolled", "ignored"), [(1, 2, 0), (3, 0, 0), (5, 0, 2)])
def test_the_log_says_how_real_dice_were_fitted_to_a_secret_defence(film, given, rolled, ignored):
    hero, foe = film.person(by=MEI, strength=2, skills={"brawl": 1}), film.person(npc=True)
    film.start(hero, foe)
    film.random.randint = lambda low, high: 1
    film.do("attack", hero, by=MEI, target=foe, faces=[1] * given)
    (event,) = [event for event in film.events if event.code == "dice_fitted"]
    assert (event.readers, event.values["given"]) == (None, given)
    assert (event.detail_readers, event.details) == ((), {"needed": 3, "rolled": rolled, "ignored": ignored})


def test_each_targets_odds_are_known_for_each_weapon(film, duel):
    hero, foe = duel
    film.end_turns(foe)
    chances = film.panel().acting.chances[foe]
    for weapon in ("w", "unarmed"):
        assert chances[weapon] == pytest.approx(film.preview("attack", hero, target=foe, weapon=weapon).chance)


@pytest.mark.parametrize(("npc", "said", "dealt"), [(False, "2L", 2), (True, "4L", 4)])
def test_the_log_and_the_summary_count_what_landed_unless_that_is_secret(film, npc, said, dealt):
    hero = film.person(strength=2, skills={"weaponry": 1}, sheet={"weapons": [KNIFE]})
    foe = film.person(health=1, npc=npc)
    film.start(hero, foe)
    film.do("attack", hero, target=foe, weapon="w", faces=[8, 8, 8, 8, 1])
    assert [event.values["damage"] for event in film.events if "damage" in event.values] == [said]
    fight = film.play().fight
    assert (fight.find(hero).tally.dealt, fight.find(foe).tally.taken) == (dealt, 2)
