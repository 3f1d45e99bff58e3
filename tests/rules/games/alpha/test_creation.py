import pytest

from rules.games.alpha.creation import AlphaDraft
from rules.games.alpha.ruleset import starter
from tests.rules.table import refused

PLAIN = [
    "enginesmith",
    "courier",
    "scholar",
    "criminal",
    "leader",
    "heretic",
    "patchwork",
    "orphan",
    "jade",
    "sparrow",
    "serpent",
]


def rolled_all_ones(table, **choices):
    play = table.play()
    play.dice.face = lambda sides: 1
    return AlphaDraft(**choices).rolled(play)


@pytest.mark.parametrize(
    ("archetype", "picked", "shifted", "scores"),
    [
        ("gentry", None, ["VIT"], {"SOC": 20, "RSN": 16, "INS": 5, "VIT": 1}),
        ("labourer", None, ["SOC", "INS"], {"PHY": 16, "MND": 9, "VIT": 20, "SOC": -2, "INS": 1}),
        ("dilettante", None, ["RSN", "DEX"], {"MND": 6, "RSN": 7, "DEX": 7}),
        ("hunter", "DEX", ["RSN", "SOC"], {"INS": 14, "DEX": 17, "RSN": -2, "SOC": 1}),
        ("swindler", None, ["AGI", "SOC"], {"MND": 1, "VIT": 1, "AGI": 7, "SOC": 7}),
        *[(archetype, None, [], {}) for archetype in PLAIN],
    ],
)
def test_each_archetype_has_its_dice_and_choices(table, archetype, picked, shifted, scores):
    choices = {str(place): stat for place, stat in enumerate(shifted)}
    stats = dict(
        rolled_all_ones(table, archetype=archetype, picked=picked, shifted=choices).finished(table.ruleset).stats
    )
    assert stats == dict.fromkeys(stats, 4) | {"BLESS": 5} | scores


def test_there_are_sixteen_archetypes_and_three_are_daywalkers():
    archetypes = starter().archetypes
    assert len(archetypes) == 16
    assert [key for key, each in archetypes.items() if each.daywalker] == ["jade", "sparrow", "serpent"]


def test_a_hunter_picks_before_rolling_and_picking_again_loses_the_roll(table):
    with refused("choose_dice"):
        rolled_all_ones(table, archetype="hunter")
    draft = rolled_all_ones(table, archetype="hunter", picked="PHY")
    assert draft.edited({"name": "伊"}, table.ruleset).rolls == draft.rolls
    assert draft.edited({"picked": "DEX"}, table.ruleset).rolls == {}


@pytest.mark.parametrize("shifted", [{"0": "RSN"}, {"0": "RSN", "1": "RSN"}, {"0": "RSN", "1": "PHY"}])
def test_the_choices_after_the_roll_must_be_complete_different_and_allowed(table, shifted):
    with refused("choose_shifts"):
        rolled_all_ones(table, archetype="dilettante", shifted=shifted).finished(table.ruleset)


def test_rolls_cannot_be_typed_in(table):
    with refused("rolled_field"):
        AlphaDraft().edited({"rolls": {}}, table.ruleset)


@pytest.mark.parametrize(("archetype", "needed"), [("scholar", 37), ("gentry", 29), ("hunter", 33)])
def test_the_page_says_how_many_real_dice_the_roll_takes(table, archetype, needed):
    draft = AlphaDraft(archetype=archetype, picked="DEX" if archetype == "hunter" else None)
    play = table.play()
    draft.rolled(play)
    assert draft.page(table.ruleset).faces_needed == len(play.dice.rolled) == needed
