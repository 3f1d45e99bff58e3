import pytest

from tests.rules.games.infinity.conftest import Film
from tests.rules.table import JUN, MEI, refused

DAY = 1440


@pytest.mark.parametrize(
    ("track", "status", "penalty"),
    [
        ("17B", "ok", 0),
        ("18B", "ok", 1),
        ("20B", "reeling", 3),
        ("19B 1L", "unconscious", 3),
        ("19B 1A", "dying", 3),
        ("20A", "dead", 3),
    ],
)
def test_a_track_gives_its_state_and_its_penalty(film, track, status, penalty):
    health = film.derived(film.person(track)).health
    assert (health.status, health.penalty) == (status, penalty)


def test_the_small_and_unhurt_have_no_penalty(film):
    assert film.derived(film.person(health=2)).health.penalty == 0


def test_a_preview_shows_each_step_and_changes_nothing(film):
    hero = film.person("3B 4L 5A")
    working = film.preview("damage", hero, B=10, L=5)
    assert [step.shows for step in working.steps] == ["8P 3B 4L 5A", "9B 6L 5A", "4B 6L 10A"]
    assert film.track(hero) == "8P 3B 4L 5A"


def test_a_rider_counts_only_what_gets_past_temporary_hp(film):
    hero = film.person()
    film.do("temporary_hp", hero, amount=5)
    assert not film.do("damage", hero, L=3, rider={"condition": "burning"})["rider_applies"]
    film.do("damage", hero, L=5, rider={"condition": "burning"})
    assert [(each.kind, each.points) for each in film[hero].sheet.conditions] == [("burning", 3)]


def test_an_object_ignores_bashing_and_takes_lethal_as_aggravated(film):
    door = film.person(health=5, sheet={"object": True})
    film.do("damage", door, B=9, L=2)
    assert (film.track(door), film.status(door)) == ("3P 2A", "ok")
    with refused("is_object"):
        film.do("recover", door, minutes=DAY)
    film.do("damage", door, L=3)
    assert film.status(door) == "destroyed"


def test_losing_a_temporary_maximum_can_kill(film):
    hero = film.person(health=5)
    effect = film.do("add_effect", hero, name="x", adjust={"health_max": 3})["effect"]
    film.do("damage", hero, A=5)
    film.do("remove_effect", hero, effect=effect)
    assert film.status(hero) == "dead"
    with refused("is_dead"):
        film.do("repair", hero)


def test_stamina_at_nought_is_death_unless_an_ability_prevents_it(film):
    mortal, stubborn = film.person(), film.person()
    film.do("apply_effect", stubborn, template="diehard")
    for each in (mortal, stubborn):
        film.do("damage_attribute", each, attribute="stamina", amount=1)
    assert (film.status(mortal), film.status(stubborn)) == ("dead", "ok")


def test_each_source_of_fast_healing_works_alone(film):
    hero = film.person("6L 1A")
    for rating in (3, 2):
        film.do("add_effect", hero, name="x", fast_healing=rating)
    film.do("end_round", hero)
    assert film.track(hero) == "18P 1L 1A"


def test_first_aid_holds_until_new_damage_reaches_the_track(film):
    patient, healer = film.person("19L 1A", by=MEI), film.person(by=JUN, skills={"medicine": 1})
    with refused("someone_else"):
        film.do("first_aid", patient, healer=patient, successes=1)
    with refused("not_yours"):
        film.do("first_aid", patient, by=MEI, healer=healer, successes=1)
    film.do("first_aid", patient, by=JUN, healer=healer, faces=[8, 1])
    film.do("temporary_hp", patient, amount=1)
    film.do("damage", patient, B=1)
    film.do("end_round", patient)
    assert (film.track(patient), film.status(patient)) == ("19L 1A", "stable")
    film.do("damage", patient, B=1)
    assert film.status(patient) == "dying"


def test_care_adds_up_mends_one_point_a_day_and_wakes_nobody(film):
    patient, healer = film.person("19B 1L"), film.person()
    assert not film.do("treat", patient, healer=healer, wound="L", successes=3)["success"]
    film.do("treat", patient, healer=healer, wound="L", successes=9)
    assert (film.track(patient), film.status(patient)) == ("20B", "unconscious")
    with refused("cared_today"):
        film.do("treat", film.person("1L"), healer=healer, wound="L", successes=5)


def test_rest_keeps_its_progress_and_mends_the_kinds_side_by_side(film):
    hero = film.person("2B 2L 1A")
    film.do("recover", hero, minutes=DAY, long_rests=1)
    assert film.track(hero) == "17P 2L 1A"
    film.do("recover", hero, minutes=DAY, long_rests=1)
    assert film.track(hero) == "18P 1L 1A"
    film.do("recover", hero, minutes=5 * DAY, long_rests=5)
    assert film.track(hero) == "20P"


def test_one_kind_at_a_time_as_an_option():
    film = Film(one_kind_at_a_time=True)
    hero = film.person("1L 1A")
    film.do("recover", hero, minutes=7 * DAY, long_rests=7)
    assert film.track(hero) == "19P 1A"


@pytest.mark.parametrize(("wound", "minutes", "rests"), [("B", 8, 0), ("L", 1440, 1), ("A", 5040, 4)])
def test_twice_the_rate_halves_the_times_rounding_up(film, wound, minutes, rests):
    hero = film.person(f"1{wound}", sheet={"recovery_rate": 2})
    film.do("recover", hero, minutes=minutes - 1, long_rests=rests)
    assert film.track(hero) != "20P"
    film.do("recover", hero, minutes=1)
    assert film.track(hero) == "20P"


def test_a_long_rest_gives_back_willpower_and_the_chosen_attribute(film):
    hero = film.person(sheet={"willpower_spent": 2, "attribute_damage": {"strength": 1, "presence": 1}})
    film.do("recover", hero, minutes=480, long_rests=1, attribute="presence")
    assert (film[hero].sheet.willpower_spent, film[hero].sheet.attribute_damage) == (1, {"strength": 1})


def test_a_limb_regrows_by_the_best_single_rating(film):
    hero = film.person()
    for rating in (7, 3):
        film.do("add_effect", hero, name="x", regeneration=rating)
    assert film.do("regrow", hero, limb="arm", size=2)["minutes"] == 1715


def test_the_lord_god_bills_for_aggravated_wounds_alone_and_gives_no_credit(film):
    hero = film.person("3B 4L 5A", sheet={"points": 999})
    with refused("cannot_afford"):
        film.do("repair", hero)
    film.do("award", hero, amount="1")
    assert film.do("repair", hero) == {"cost": 1000}
    assert (film.track(hero), film[hero].sheet.points) == ("20P", 0)


def test_temporary_hp_can_be_set_lower_and_ended(film):
    hero, left = film.person(), []
    for amount, replace in ((30, False), (3, False), (3, True), (0, True)):
        film.do("temporary_hp", hero, amount=amount, replace=replace)
        left.append(film[hero].sheet.temporary)
    assert left == [30, 30, 3, 0]


@pytest.mark.parametrize(("by", "track"), [(-3, "12P 2B 5L 1A"), (3, "18P 1L 1A"), (99, "20P")])
def test_a_chat_line_deals_lethal_damage_and_mends_the_lightest_first(film, by, track):
    hero = film.person("2B 2L 1A")
    play = film.play()
    film.game.sheet.change_gauge(play, hero, "wounds", by)
    assert film.game.derive(play[hero], film.ruleset).health.notation == track


def test_a_chat_line_spends_willpower_and_heals_no_one_dead(film):
    hero, dead = film.person(), film.person("20A")
    play = film.play()
    film.game.sheet.change_gauge(play, hero, "willpower", -1)
    assert play[hero].sheet.willpower_spent == 1
    with refused("is_dead"):
        film.game.sheet.change_gauge(play, dead, "wounds", 1)
