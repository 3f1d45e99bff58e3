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
