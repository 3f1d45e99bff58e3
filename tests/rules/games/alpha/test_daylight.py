import pytest

from rules.core.play import Play
from tests.rules.table import Table, refused


def at_dawn(**house_rules):
    table = Table(**house_rules)
    table.do("set_clock", day=2, time="06:00")
    return table


def exposure(table):
    return next((event.values for event in table.events if event.code == "exposed_to_day"), {"checks": 0})


@pytest.mark.parametrize(("shelter", "least_face"), [("bare", 16), ("suit", 13), ("small_bonfire", 10)])
def test_each_full_hour_of_daylight_is_a_check_at_the_shelters_difficulty(shelter, least_face):
    for face in (least_face - 1, least_face):
        table = at_dawn()
        hero = table.hero()
        table.random.randint = lambda low, high, face=face: face if high == 20 else 4
        table.do("advance", hours=20, shelter=shelter)
        assert exposure(table)["checks"] == 12
        assert table[hero].sheet.stress == (0 if face == least_face else 12 if shelter == "small_bonfire" else 48)


def test_parts_of_an_hour_add_up_and_daywalkers_and_the_sheltered_are_spared():
    table = at_dawn()
    _, jade, indoors = table.hero(), table.hero(archetype="jade"), table.hero()
    for checks in (0, 1):
        table.do("advance", minutes=40, shelter="bare", shelters={indoors: "large_bonfire"})
        assert table.codes.count("exposed_to_day") == exposure(table)["checks"] == checks
    assert table[jade].sunlight == 0


def test_each_dawn_takes_one_corruption_and_a_dose_from_the_sheet_adds_a_die():
    table = Table()
    hero, jade = table.hero(), table.hero(archetype="jade")
    table.do("add_row", hero, rows="items", values={"name": "dose of black blood"})
    table.do("dose", hero, faces=[4])
    table.do("advance", days=3)
    assert (table[hero].sheet.corruption, table[hero].sheet.items[0].count, table[jade].sheet.corruption) == (1, 0, 0)
    with refused("no_corruption"):
        table.do("advance", hours=1, doses=[jade])


@pytest.mark.parametrize(("hours", "damage", "stress"), [(7, 10, 9), (8, 6, 8), (31, 6, 8), (32, 2, 7)])
def test_a_nights_rest_heals_the_bonuses_and_at_least_one(hours, damage, stress):
    table = Table()
    hero = table.hero(MND=2)
    table.do("edit", hero, sheet={"damage": 10, "stress": 9})
    table.do("advance", hours=hours, rest=True)
    assert (table[hero].sheet.damage, table[hero].sheet.stress) == (damage, stress)


def test_the_preview_counts_the_checks_and_names_the_effects_that_end_on_anyone():
    table = Table(daylight={"dawn": 5})
    table.hero()
    table.do("add_effect", table.hero(npc=True), name="藥效", until={"minutes": 60})
    preview = table.preview("advance", hours=13, shelter="suit")
    assert [step.shows for step in preview.steps] == ["2 checks at 35%", "−1", "ends"]
    assert preview.result == "07:00"


def test_a_luck_check_in_place_of_mnd_has_no_difficulty():
    table = at_dawn()
    table.do("add_effect", table.hero(), name="x", replace={"check": "MND", "stat": "luck"})
    assert table.preview("advance", hours=1, shelter="bare").steps[0].shows == "1 checks at 54%"


@pytest.mark.parametrize(("rounds", "damage", "effects"), [(3, 3, []), (12, 10, ["毒"])])
def test_a_minute_of_the_clock_is_ten_rounds_of_an_effect(rounds, damage, effects):
    table = Table()
    hero = table.hero()
    table.do("add_effect", hero, name="毒", fire={"damage": "1"}, until={"round_end": rounds})
    table.do("advance", minutes=1)
    assert (table[hero].sheet.damage, table.effects(hero)) == (damage, effects)


@pytest.mark.parametrize(("when", "count"), [("round_end", 3), ("expiry", 1)])
def test_the_preview_names_an_effects_dice_and_guesses_no_hp(when, count):
    table = Table()
    table.do("add_effect", table.hero(), name="毒", fire={"when": when, "damage": "1d4"}, until={"round_end": 3})
    shown = [step.shows for step in table.preview("advance", hours=8, rest=True).steps]
    assert shown == [f"damage 1D4 × {count}", "heals up to 4", "ends"]


def test_nobody_sleeps_by_the_clock_in_a_fight_unless_the_gm_forces_it():
    table = Table()
    table.start(table.hero())
    with refused("busy_fighting"):
        table.do("advance", hours=8, rest=True)
    table.do("advance", hours=8, rest=True, force=True)
    assert "slept" in table.codes


def test_ninety_days_change_a_character_no_more_often_than_two(monkeypatch):
    table = at_dawn()
    table.hero()
    put, changes = Play.put, []
    monkeypatch.setattr(Play, "put", lambda play, character: changes.append(character) or put(play, character))
    counts = []
    for days in (2, 90):
        changes.clear()
        table.do("advance", days=days, shelter="bare", rest=True)
        counts.append(len(changes))
    assert counts[0] == counts[1]
    assert exposure(table)["checks"] == 90 * 12
    assert exposure(table)["failures"] / (90 * 12) == pytest.approx(0.84, abs=0.04)
