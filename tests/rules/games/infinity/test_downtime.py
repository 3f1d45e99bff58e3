import pytest

from tests.rules.table import Table, refused


def test_resting_by_the_clock_mends_those_who_are_not_busy():
    table = Table("infinity")
    resting, busy = (table.make({"wounds": {"B": 1, "L": 2}, "willpower_spent": 2}) for _ in range(2))
    assert [step.shows for step in table.preview("advance", days=2, rest=True, busy=[busy]).steps] == [
        "3P 1B 2L → 5P 1L",
        "0 → 2",
    ]
    table.do("advance", days=2, rest=True, busy=[busy])
    assert [table.derived(each).health.notation for each in (resting, busy)] == ["5P 1L", "3P 1B 2L"]


def test_a_new_day_gives_a_healer_a_new_patient():
    table = Table("infinity")
    healer, patient = table.make({}), table.make({"wounds": {"L": 2}})
    table.do("treat", patient, healer=healer, wound="L", successes=5)
    with refused("cared_today"):
        table.do("treat", patient, healer=healer, wound="L", successes=5)
    table.do("advance", until="dawn")
    assert table.do("treat", patient, healer=healer, wound="L", successes=5)["success"]


def test_time_does_not_pass_over_the_dying_unless_they_heal_by_themselves():
    table = Table("infinity")
    hero = table.make({"wounds": {"L": 5, "A": 1}})
    with refused("someone_dying"):
        table.do("advance", hours=1)
    table.do("add_effect", hero, name="x", fast_healing=3)
    table.do("advance", hours=1)
    assert table.derived(hero).health.notation == "5P 1A"


def test_waking_hours_count_toward_an_l_but_it_still_needs_both_long_rests(film):
    hero = film.person("1B 1L")
    film.do("advance", hours=40)
    assert film.track(hero) == "18P 1B 1L"
    for left in ("19P 1L", "20P"):
        film.do("advance", hours=8, rest=True)
        assert film.track(hero) == left
        film.do("advance", minutes=1)


def test_there_is_no_rest_or_care_for_the_dying_or_in_a_fight(film):
    healer, dying = film.person(), film.person("1B 18L 1A")
    film.do("first_aid", dying, healer=healer, successes=0)
    for code in ("someone_dying", "busy_fighting"):
        with refused(code):
            film.do("recover", dying, minutes=15)
        with refused(code):
            film.do("treat", dying, healer=healer, wound="A", successes=10)
        if code == "someone_dying":
            film.start(healer, dying)
            film.do("move", healer)
            with refused("no_action"):
                film.do("first_aid", dying, healer=healer, successes=1)
            film.do("first_aid", dying, healer=healer, successes=1, force=True)


def test_ten_successes_of_care_make_an_l_of_an_a(film):
    healer, patient = film.person(), film.person("1A")
    for successes, track in ((9, "19P 1A"), (1, "19P 1L")):
        film.do("treat", patient, healer=healer, wound="A", successes=successes)
        assert film.track(patient) == track


def test_a_power_takes_someone_conscious_and_the_reeling_may_faint_at_it(film):
    film.random.randint = lambda low, high: 5
    reeling = film.person("20B", sheet={"powers": [{"id": "x", "name": "x"}]})
    assert film.do("use_power", reeling, power="x") == {"fainted": True}
    with refused("not_conscious"):
        film.do("use_power", reeling, power="x")


def test_the_wound_penalty_comes_off_pools_and_defence(film):
    hero = film.person("18B", strength=3, dexterity=3, perception=3)
    assert (film.do("check", hero, attribute="strength")["pool"], film.derived(hero).defence) == (2, 2)


def test_regeneration_mends_an_a_and_the_smallest_limb_counts_as_size_one(film):
    hero = film.person("1A")
    film.do("add_effect", hero, name="x", regeneration=4)
    film.do("end_round", hero)
    assert (film.track(hero), film.do("regrow", hero, limb="指", size=0)["minutes"]) == ("20P", 1500)


def test_raised_stamina_raises_the_maximum_and_the_gm_can_kill_and_spare(film):
    hero = film.person("2L", health=None)
    effect = film.do("add_effect", hero, name="x", adjust={"stamina": 2})["effect"]
    assert film.track(hero) == "6P 2L"
    film.do("remove_effect", hero, effect=effect)
    assert film.track(hero) == "4P 2L"
    for dead, status in ((True, "dead"), (False, "ok")):
        film.do("set_dead", hero, dead=dead)
        assert film.status(hero) == status


def test_what_prevents_death_does_so_when_a_maximum_falls(film):
    hero = film.person("2A", health=3)
    film.do("add_effect", hero, name="diehard", prevents_death=True)
    film.do("edit", hero, sheet={"health_max": 2})
    assert (film.track(hero), film.status(hero)) == ("2A", "dying")


@pytest.mark.parametrize("npc", [False, True])
@pytest.mark.parametrize(("rounds", "track", "effects"), [(3, "21P 19L", []), (12, "35P 5L", ["spray"])])
def test_a_minute_of_the_clock_is_ten_rounds_of_fast_healing(film, npc, rounds, track, effects):
    hero = film.person("25L", health=40, npc=npc)
    film.do("add_effect", hero, name="spray", fast_healing=2, until={"round_end": rounds})
    film.do("advance", minutes=1)
    assert (film.track(hero), film.effects(hero)) == (track, effects)


def test_the_clock_leaves_a_fights_rounds_to_the_tracker(film):
    hero = film.person("15L")
    film.do("add_effect", hero, name="spray", fast_healing=2, until={"round_end": 3})
    film.start(hero)
    film.do("advance", minutes=1)
    assert (film.track(hero), film.effects(hero)) == ("5P 15L", ["spray"])


def test_fire_burns_itself_out_by_the_clock(film):
    hero = film.person()
    film.do("afflict", hero, condition="burning", points=3)
    film.do("advance", minutes=1)
    assert (film.track(hero), film.codes) == ("14P 6L", ["time_passed", "suffered", "relieved"])


def test_harm_that_healing_matches_resumes_when_the_healing_ends(film):
    hero = film.person()
    film.do("add_row", hero, rows="conditions", values={"name": "curse", "harms": True})
    film.do("add_effect", hero, name="x", fast_healing=1, until={"round_end": 595})
    film.do("advance", hours=1)
    assert film.track(hero) == "15P 5L"


def test_the_clock_stops_for_someone_who_would_burn_to_death(film):
    hero = film.person(health=6)
    film.do("afflict", hero, condition="burning", points=4)
    with refused("would_succumb"):
        film.do("advance", hours=1)
    film.do("advance", hours=1, force=True)
    assert film.status(hero) == "dying"


def test_the_preview_names_a_bleeders_dice_and_guesses_no_track(film):
    film.do("afflict", film.person(stamina=3), condition="bleeding", points=2)
    shown = [step.shows for step in film.preview("advance", hours=1).steps]
    assert shown == ["2L a round, until 3D10 a round stop it"]


def test_nobody_rests_by_the_clock_in_a_fight_unless_the_gm_forces_it(film):
    fighter = film.person("1B")
    film.start(fighter)
    with refused("busy_fighting"):
        film.do("advance", hours=1, rest=True)
    film.do("advance", hours=1, rest=True, busy=[fighter])
    assert film.track(fighter) == "19P 1B"
    film.do("advance", hours=1, rest=True, force=True)
    assert film.track(fighter) == "20P"


def test_a_week_mends_an_a_of_those_named_and_the_dead_stay_dead(film):
    npc, other, dead = film.person("1A", npc=True), film.person("1A"), film.person("20A")
    film.do("advance", days=7, resting=[npc, dead], force=True)
    assert (film.track(npc), film.track(other), film.status(dead)) == ("20P", "19P 1A", "dead")
