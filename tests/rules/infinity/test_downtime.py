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
