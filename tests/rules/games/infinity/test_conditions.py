import pytest

from tests.rules.table import refused


def points(film, character):
    return [condition.points for condition in film[character].sheet.conditions]


@pytest.mark.parametrize(("condition", "left"), [("burning", 3), ("bleeding", 3), ("fear", 3), ("fatigue", 8)])
def test_the_higher_affliction_counts_and_only_fatigue_adds_up(film, condition, left):
    hero = film.person()
    for given in (3, 3, 2):
        film.do("damage", hero, L=1, rider={"condition": condition, "points": given})
    assert points(film, hero) == [left]
    film.do("afflict", hero, condition=condition, points=-1)
    assert points(film, hero) == [left - 1]


def test_two_rows_of_one_kind_harm_once(film):
    hero = film.person()
    for given in (2, 3):
        film.do("add_row", hero, rows="conditions", template="burning", values={"points": given})
    film.do("end_round", hero)
    assert (film.track(hero), points(film, hero)) == ("17P 3L", [1, 2])


@pytest.mark.parametrize(("persists", "track", "left"), [(False, "14P 6L", []), (True, "8P 12L", [3])])
def test_natural_fire_dies_down_a_point_a_round(film, persists, track, left):
    hero = film.person()
    film.do("add_row", hero, rows="conditions", template="burning", values={"points": 3, "persists": persists})
    film.start(hero)
    for _ in range(4):
        film.end_turns(hero)
        film.do("next_round")
    assert (film.track(hero), points(film, hero)) == (track, left)


def test_a_standard_actions_reflex_roll_puts_out_a_point_a_success(film):
    hero = film.person(dexterity=3)
    with refused("not_burning"):
        film.do("put_out", hero)
    film.do("afflict", hero, condition="burning", points=5)
    film.start(hero)
    film.do("put_out", hero, faces=[8, 9, 1])
    assert points(film, hero) == [3]
    with refused("no_action"):
        film.do("put_out", hero)


def test_a_bleeder_rolls_stamina_as_their_turn_begins(film):
    first, bleeder = film.person(), film.person(stamina=2)
    film.do("afflict", bleeder, condition="bleeding", points=3)
    film.start(first, bleeder)
    film.random.randint = lambda low, high: 8
    film.end_turns(first)
    assert points(film, bleeder) == [1]
    film.end_turns(bleeder)
    assert film.track(bleeder) == "19P 1L"


def test_first_aid_eases_anyones_bleeding_but_only_another_stops_the_dying(film):
    healer, patient = film.person(), film.person("19L 1A")
    film.do("afflict", patient, condition="bleeding", points=3)
    film.do("stay_awake", patient)
    film.do("first_aid", patient, healer=patient, successes=1)
    assert (points(film, patient), film.status(patient)) == ([2], "dying")
    film.do("first_aid", patient, healer=healer, successes=2)
    assert (points(film, patient), film.status(patient)) == ([], "stable")
