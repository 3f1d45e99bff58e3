"""What the clock does to conditions, energy pools and the gene lock's offer."""

import pytest

from rules.dice.source import Dice
from rules.games.infinity.derived import totals
from rules.games.infinity.recovery import condition_recovery
from rules.games.infinity.ruleset import Chapters
from tests.rules.table import Table, refused

DIVISIONS = [[60], [15, 15, 15, 15], [7, 7, 7, 39], [59, 1]]


@pytest.fixture
def table(monkeypatch):
    """Returns a table with every chapter on, where every die shows a success."""
    monkeypatch.setattr(Dice, "face", lambda dice, sides: min(9, sides))
    return Table("infinity", chapters=dict.fromkeys(Chapters.model_fields, True))


def sufferer(table, **points):
    """Returns a character with some conditions, who saves against each with one die."""
    hero = table.make({"attributes": {"stamina": 1, "resolve": 1, "composure": 1}, "skills": {"survival": 0}})
    for kind, count in points.items():
        table.do("add_row", hero, rows="conditions", template=kind, values={"points": count})
    return hero


def points_of(table, hero):
    return {row.kind: row.points for row in table[hero].sheet.conditions}


def with_a_pool(table, npc=False, **pool):
    return table.make({"energies": [{"name": "內力", "bonus": 20, "spent": 20} | pool]}, npc=npc)


def energy_of(table, hero):
    return totals.energy_meter(table[hero], table[hero].sheet.energies[0]).current


@pytest.mark.parametrize("division", DIVISIONS)
def test_each_quarter_hour_of_rest_is_one_save_against_the_worst_condition(table, division):
    hero = sufferer(table, fear=9, nausea=8)
    for minutes in division:
        table.do("advance", minutes=minutes, rest=True)
    assert points_of(table, hero) == {"fear": 6, "nausea": 7}


def test_waking_time_gives_no_save(table):
    hero = sufferer(table, fear=9)
    table.do("advance", hours=3)
    assert points_of(table, hero) == {"fear": 9}


def test_rest_from_the_sheet_and_by_the_clock_add_up_to_a_save(table):
    hero = sufferer(table, fear=9)
    table.do("recover", hero, minutes=10)
    table.do("advance", minutes=5, rest=True)
    assert points_of(table, hero) == {"fear": 8}


def test_the_log_has_a_rests_first_saves_and_one_line_for_what_they_all_came_to(table):
    hero = sufferer(table, fear=50)
    table.do("advance", hours=8, rest=True)
    assert table.codes == ["time_passed", "rested", *["resisted"] * 4, "eased"]
    assert table.events[-1].details == {"points": 17}
    assert points_of(table, hero) == {"fear": 17}


def test_more_saves_than_can_be_rolled_are_refused_and_not_skipped(table, monkeypatch):
    monkeypatch.setattr(condition_recovery, "MOST_SAVES", 8)
    sufferer(table, fear=50)
    table.do("advance", hours=2, rest=True)
    with refused("too_many_saves"):
        table.do("advance", hours=2, minutes=15, rest=True)


@pytest.mark.parametrize("division", DIVISIONS)
def test_frost_takes_a_save_only_while_it_is_the_worst_condition(table, division):
    hero = sufferer(table, frozen=200, fear=9)
    for minutes in division:
        table.do("advance", minutes=minutes, rest=True)
    assert points_of(table, hero) == {"fear": 6}


def test_frost_thaws_ten_points_a_minute_without_rest(table):
    hero = sufferer(table, frozen=25)
    table.do("advance", minutes=2)
    assert points_of(table, hero) == {"frozen": 5}


@pytest.mark.parametrize("division", DIVISIONS)
@pytest.mark.parametrize(
    ("refills", "rest", "expected"),
    [("each_short_rest", True, 8), ("each_short_rest", False, 0), ("each_hour", False, 2), ("each_day", True, 0)],
)
def test_a_pool_refills_by_its_own_time(table, division, refills, rest, expected):
    hero = with_a_pool(table, refills=refills, refills_by=2)
    for minutes in division:
        table.do("advance", minutes=minutes, rest=rest)
    assert energy_of(table, hero) == expected


def test_an_npcs_pool_refills_by_the_hour_too(table):
    npc = with_a_pool(table, npc=True, refills="each_hour", refills_by=2)
    table.do("advance", hours=3)
    assert energy_of(table, npc) == 6


def test_two_halves_of_a_night_refill_a_pool(table):
    hero = with_a_pool(table)
    table.do("advance", hours=4, rest=True)
    assert energy_of(table, hero) == 0
    table.do("advance", hours=4, rest=True)
    assert energy_of(table, hero) == 20


def test_days_of_refilling_are_one_line_of_the_preview_and_of_the_log(table):
    with_a_pool(table, refills_by=2)
    assert [step.shows for step in table.preview("advance", days=3, rest=True).steps] == ["0 → 6"]
    table.do("advance", days=3, rest=True)
    [refilled] = [event.values for event in table.events if event.code == "energy"]
    assert (refilled["before"], refilled["after"]) == (0, 6)


def test_the_clock_withdraws_the_gene_locks_offer_and_its_harm_makes_no_new_one(table):
    hero = table.make({"health_max": 10})
    table.do("add_row", hero, rows="conditions", values={"name": "詛咒", "harms": True})
    table.do("stir_gene_lock", hero)
    assert table[hero].lock_stirs
    table.do("advance", minutes=1, force=True)
    assert table[hero].sheet.wounds.L == 10
    assert not table[hero].lock_stirs
