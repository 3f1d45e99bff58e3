import icepool
import pytest

from rules.core.effects import Term
from rules.games.infinity.checks import dice_pool, pool_odds
from tests.rules.table import refused


@pytest.mark.parametrize("again", [10, 9, 8])
@pytest.mark.parametrize("size", [-2, 0, 1, 2, 7, 20])
def test_pool_odds_agree_with_icepool(size, again):
    target, adds = (8, again) if size > 0 else (10, 10)
    die = icepool.Die([1 + icepool.Again if f >= adds else int(f >= target) for f in range(1, 11)], again_depth=25)
    expected, pool = max(1, size) @ die, dice_pool.Pool("x", (Term(label="x", value=size),), again=again)
    for needed in (1, 2, 5, 12):
        assert pool_odds.odds_of(pool, needed).chance == pytest.approx(
            float(expected.probability(">=", needed)), abs=1e-9
        )


@pytest.mark.parametrize(
    ("attributes", "skills", "check", "expected"),
    [
        ({"dexterity": 2}, {"drive": 1}, {"skill": "drive", "faces": [10, 8, 1, 10, 3]}, (3, 3, False)),
        ({"dexterity": 2}, {}, {"again": 9, "faces": [9, 1, 8]}, (2, 2, False)),
        ({"dexterity": 2}, {}, {"skill": "drive", "faces": [8, 8]}, (2, 1, False)),
        ({"dexterity": 3}, {}, {"skill": "empathy", "faces": [8, 8, 8]}, (3, 1, False)),
        ({"dexterity": 2}, {}, {"skill": "science", "faces": [8, 8]}, (2, 0, False)),
        ({"dexterity": 6}, {"drive": 5}, {"skill": "drive", "faces": [8] + [1] * 10}, (11, 3, False)),
        ({"dexterity": 6}, {}, {"faces": [1] * 6}, (6, 0, False)),
        ({"strength": 6}, {}, {"attribute": "strength", "faces": [1] * 7}, (7, 0, False)),
        ({"dexterity": 6}, {}, {"modifier": -6, "faces": [10, 9]}, (0, 1, False)),
        ({}, {}, {"modifier": -3, "faces": [1]}, (-2, 0, True)),
        ({}, {}, {"modifier": -3, "faces": [10, 1]}, (-2, 1, False)),
        ({}, {}, {"willpower": True, "faces": [1] * 4}, (4, 0, False)),
    ],
)
def test_a_check_with_scripted_dice(film, attributes, skills, check, expected):
    result = film.do("check", film.person(skills=skills, **attributes), **{"attribute": "dexterity", **check})
    assert (result["pool"], result["successes"], result["botch"]) == expected


def test_bonuses_of_one_named_type_do_not_stack(film):
    hero = film.person()
    for kind, by in (("morale", 2), ("morale", 3), ("feat", 1), ("feat", 1), (None, 1)):
        film.do("add_effect", hero, name="x", bonus_type=kind, modifiers={"all": by})
    assert film.do("check", hero, attribute="resolve")["pool"] == 1 + 3 + 1 + 1 + 1


def test_a_specialty_adds_a_die_to_its_own_skill_only(film):
    hero = film.person(skills={"drive": 1}, sheet={"specialties": [{"id": "s", "name": "bikes", "skill": "drive"}]})
    assert film.do("check", hero, attribute="dexterity", skill="drive", specialty="s")["pool"] == 3
    with refused("specialty_mismatch"):
        film.do("check", hero, attribute="dexterity", skill="brawl", specialty="s")


def test_a_contest_takes_the_opponents_successes_as_its_dc(film):
    hero, rival = film.person(strength=2), film.person()
    contest = {"attribute": "strength", "opponent": rival, "opponent_attribute": "strength", "opponent_successes": 2}
    assert [film.do("contest", hero, faces=faces, **contest)["success"] for faces in ([8, 8], [8, 7])] == [True, False]


def test_an_extended_check_adds_up_and_takes_no_willpower(film):
    hero = film.person(sheet={"tasks": [{"id": "t", "name": "lock"}]})
    progress = [film.do("check", hero, attribute="resolve", task="t", faces=[8])["progress"] for _ in range(2)]
    assert progress == [1, 2]
    with refused("no_willpower_on_tasks"):
        film.do("check", hero, attribute="resolve", task="t", willpower=True)


def test_a_saved_power_pays_its_energy_until_there_is_none(film):
    mana = {"id": "m", "name": "mana", "first": "intelligence", "second": "perception"}
    bolt = {"id": "p", "name": "bolt", "attribute": "intelligence", "energy": "m", "cost": 2}
    hero = film.person(intelligence=2, sheet={"energies": [mana], "powers": [bolt]})
    assert film.do("use_power", hero, power="p", faces=[8, 1])["success"]
    assert film.derived(hero).energies["m"].current == 1
    with refused("no_energy"):
        film.do("use_power", hero, power="p")


def test_a_virtue_refills_once_a_film_and_a_vice_gives_one_once_a_scene(film):
    hero = film.person(resolve=4, sheet={"virtue": "hope", "vice": "pride", "willpower_spent": 5})
    film.do("indulge", hero, trait="vice")
    assert film.derived(hero).willpower.current == 1
    film.do("indulge", hero, trait="virtue")
    assert film.derived(hero).willpower.current == 5
    film.do("new_scene", hero)
    film.do("indulge", hero, trait="vice")
    with refused("virtue_used"):
        film.do("indulge", hero, trait="virtue")


@pytest.mark.parametrize(("save", "skill"), [("reflex", "athletics"), ("fortitude", "survival")])
def test_a_save_gains_its_skills_bonus_successes(film, save, skill):
    hero = film.person(skills={skill: 5})
    assert film.do("check", hero, attribute=save, faces=[8, 1, 1, 1, 1, 1])["successes"] == 2


def test_presence_past_five_adds_to_a_chance_die_but_adds_no_die(film):
    hero, hopeless = film.person(presence=11), {"attribute": "strength", "modifier": -5}
    assert [film.do("check", hero, faces=[face], **hopeless)["successes"] for face in (7, 8, 9)] == [0, 1, 1]
    assert film.preview("check", hero, **hopeless).chance == pytest.approx(0.3)


def test_a_sheet_can_do_without_the_wound_penalty(film):
    hero = film.person("19B", sheet={"no_wound_penalty": True}, strength=3)
    assert film.do("check", hero, attribute="strength")["pool"] == 3


def test_the_odds_say_what_being_untrained_takes_off():
    pool = dice_pool.Pool("x", (Term(label="x", value=4),), lost=1)
    assert "untrained: 1 taken off" in pool_odds.odds_of(pool, 1).caption.en
