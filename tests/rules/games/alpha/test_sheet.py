import pytest

from rules.games.alpha.derived import DERIVED
from rules.games.alpha.effects import STATS
from tests.rules.table import Table, refused


def test_derived_values_follow_their_formulas(table):
    derived = table.derived(table.hero())
    assert (derived.MOV, derived.cMOV, derived.INI, derived.FRS, derived.luck) == (15, 3, 4, 16, 54)
    assert (derived.hp.max, derived.stress.max, derived.corruption.tolerance) == (18, 15, 5)


def test_division_drops_the_fraction_toward_zero(table):
    derived = table.derived(table.hero(PHY=-1, AGI=-2))
    assert (derived.bonus["AGI"], derived.MOV, derived.cMOV) == (0, -1, 0)


def test_a_buff_added_edited_around_and_removed_leaves_the_base_values(table):
    hero = table.hero()
    before = table[hero].sheet
    effect = table.do("add_effect", hero, name="buff", adjust={"PHY": 6, "HP": 5})["effect"]
    for patch in ({"stats": {"SOC": 3}}, {"foresight": "RSN"}, {"stats": {"SOC": 11}, "foresight": None}):
        table.do("edit", hero, sheet=patch)
    table.do("remove_effect", hero, effect=effect)
    assert table[hero].sheet == before


@pytest.mark.parametrize("stat", STATS)
def test_a_penalty_on_a_stat_reaches_all_that_a_lower_score_would(table, stat):
    hero = table.hero()
    lower = table.hero(**{stat: getattr(table[hero].sheet.stats, stat) - 8})
    table.do("add_effect", hero, name="curse", adjust={stat: -8})
    assert table.derived(hero) == table.derived(lower) != table.derived(table.hero())


@pytest.mark.parametrize("name", [*STATS, *DERIVED, "armour"])
def test_a_breakdown_adds_up_to_its_value(table, name):
    hero = table.hero()
    table.do("add_row", hero, rows="armour", template="vest")
    table.do("add_effect", hero, name="boon", adjust={name: 2})
    breakdown = table.game.sheet.explain(table[hero], table.ruleset, name)
    assert sum(term.value for term in breakdown.terms) == breakdown.total
    assert (breakdown.terms[-1].label, breakdown.terms[-1].value) == ("boon", 2)


def test_foresight_is_the_higher_stat_until_the_player_picks(table):
    hero = table.hero(INS=8, RSN=12)
    assert table.derived(hero).FRS == 12
    table.do("edit", hero, sheet={"foresight": "INS"})
    assert table.derived(hero).FRS == 8


def test_an_override_stands_in_for_the_formula_and_effects_still_apply(table):
    hero = table.hero()
    table.do("edit", hero, sheet={"overrides": {"MOV": 30}})
    table.do("add_effect", hero, name="limp", adjust={"MOV": -4, "AGI": -6})
    assert table.derived(hero).MOV == 26


def test_damage_stops_at_zero_and_healing_at_the_maximum(table):
    hero = table.hero()
    table.do("damage", hero, amount=1_000_000)
    assert table.codes == ["damaged", "at_zero"]
    table.do("edit", hero, sheet={"stats": {"VIT": 5}})
    table.do("heal", hero, amount=1)
    assert table.derived(hero).hp.current == 1
    table.do("heal", hero, amount=99)
    assert table.derived(hero).hp.current == 10


@pytest.mark.parametrize(
    ("gauge", "entries", "value"),
    [("hp", ["-5", "＋３"], 16), ("hp", ["１２"], 12), ("stress", ["+4", "−9"], 0), ("corruption", ["+1", "=-2"], -2)],
)
def test_a_gauge_takes_changes_and_numbers_as_typed(table, gauge, entries, value):
    hero = table.hero()
    for entry in entries:
        table.do("set_gauge", hero, gauge=gauge, entry=entry)
    assert getattr(table.derived(hero), gauge).current == value


def test_corruption_is_normal_up_to_the_tolerance_either_way(table):
    hero = table.hero()
    table.do("corrupt", hero, amount=-5)
    assert table.derived(hero).corruption.normal
    table.do("corrupt", hero, amount=-1)
    assert "abnormal" in table.codes


def test_daywalkers_have_no_corruption(table):
    hero = table.hero(archetype="jade")
    assert table.derived(hero).corruption is None
    with refused("no_corruption"):
        table.do("corrupt", hero, amount=1)


def test_an_effect_naming_an_unknown_value_is_refused(table):
    hero = table.hero()
    with refused("unknown_choice"):
        table.do("add_effect", hero, name="typo", adjust={"STR": 1})


def test_a_sheet_outlives_its_archetype_being_taken_out_of_the_library(table):
    hero = table.hero(archetype="orphan")
    table.ruleset = Table(archetypes={"orphan": None}).ruleset
    table.do("edit", hero, sheet={"stats": {"VIT": 20}})
    assert table.derived(hero).hp.max == 25
    with refused("unknown_choice"):
        table.hero(archetype="orphan")
