"""The Compare page's figures: the exact ones against icepool and against real sheets, and the simulated ones."""

from collections import Counter
from fractions import Fraction
from itertools import islice, permutations, product

import icepool
import pytest
from icepool import d, d6

from rules.comparison.charts import charts_of
from rules.comparison.duels import Opposition, Tally, duels_of, play_on
from rules.comparison.trial import Trial
from rules.dice.distributions import Calculator
from rules.dice.quantities import rolled
from rules.games.alpha import derived
from rules.games.alpha.effects import STATS
from rules.games.alpha.ruleset import starter
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet
from rules.tracker.forecast.plan import Plan

USUAL = dict.fromkeys(STATS, 4 @ d6) | {"BLESS": 5 @ d6}
# Each archetype's own dice, then the stats that it may shift, then the amounts.
OWN = {
    "gentry": ([{"SOC": 2 @ d6 + 18, "RSN": d6 + 15, "INS": d6 + 4}], ["PHY", "VIT", "AGI"], [-3]),
    "labourer": ([{"PHY": d6 + 15, "MND": 3 @ d6 + 6, "VIT": 2 @ d6 + 18}], ["INS", "SOC"], [-6, -3]),
    "dilettante": ([{"MND": 2 @ d6 + 4}], ["RSN", "SOC", "DEX"], [3, 3]),
    "hunter": ([{"INS": 2 @ d6 + 12, stat: 2 @ d6 + 15} for stat in ("PHY", "DEX")], ["RSN", "SOC"], [-6, -3]),
    "swindler": ([{"MND": 4 @ d6 - 3, "VIT": 4 @ d6 - 3}], ["DEX", "SOC", "AGI"], [3, 3]),
}


def over(number):
    return lambda value: int(value / number)


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def by_icepool(archetype, work_out):
    choices, among, amounts = OWN.get(archetype, ([{}], [], []))
    dice = []
    for own, shifted in product(choices, permutations(among, len(amounts))):
        stats = USUAL | own
        dice.append(work_out(stats | {stat: stats[stat] + by for stat, by in zip(shifted, amounts, strict=True)}))
    return {value: float(chance) for value, chance in chances(icepool.Die(dice)).items()}


def charts(changed=None, saved=None):
    figures = charts_of(Trial(system="alpha", saved=saved or {}, changed=changed))
    return {(chart.kind, chart.id): chart for chart in figures.charts}


def row(chart, archetype):
    return next(each for each in chart.rows if each.archetype == archetype)


@pytest.mark.parametrize(
    ("formula", "die"),
    [
        ("4d6kh3", d6.highest(4, 3)),
        ("5d8dl1dh2", d(8).middle(5, 2, tie="low")),
        ("3d20m+1", d(20).middle(3) + 1),
        ("(2d6-1d4)*2", (2 @ d6 - d(4)) * 2),
        ("1d6+1d6", 2 @ d6),
        ("-1d10/3", (-d(10)).map(over(3))),
        ("d66", d(66)),
        ("7", icepool.Die([7])),
    ],
)
def test_any_dice_of_a_stat_agree_with_icepool(formula, die):
    assert Calculator().distribution(rolled(formula, "PHY")) == chances(die)


def test_every_chart_of_every_archetype_agrees_with_icepool():
    median = d(20).middle(3)
    expected = {
        ("derived", "HP"): lambda s: s["VIT"] + 5,
        ("derived", "ST"): lambda s: s["MND"] + 5,
        ("derived", "COR"): lambda s: (s["MND"] + s["VIT"]).map(over(4)),
        ("derived", "MOV"): lambda s: (s["PHY"] + s["AGI"]).map(over(2)),
        ("derived", "cMOV"): lambda s: s["AGI"].map(over(4)),
        ("derived", "INI"): lambda s: s["AGI"].map(over(3)),
        ("derived", "FRS"): lambda s: icepool.highest(s["INS"], s["RSN"]),
        ("derived", "luck"): lambda s: s["BLESS"] * 3,
        ("check", "luck"): lambda s: d(100) <= s["BLESS"] * 3,
    }
    for stat in STATS:
        expected["stat", stat] = lambda s, stat=stat: s[stat]
        expected["check", stat] = lambda s, stat=stat: median + s[stat].map(over(3)) - 4 >= 11
    drawn = charts()
    assert drawn.keys() == expected.keys()
    for key, work_out in expected.items():
        assert len(drawn[key].rows) == 16
        for each in drawn[key].rows:
            if key[1] == "COR" and each.archetype in ("jade", "sparrow", "serpent"):
                assert each.saved is None
            else:
                assert each.saved.chances == by_icepool(each.archetype, work_out), (key, each.archetype)
    health = row(drawn["derived", "HP"], "scholar").saved
    assert (health.mean, health.usual) == (19, (15, 23))


def test_changed_formulas_bonuses_and_skills_agree_with_icepool_and_only_a_hopeless_chart_is_refused():
    formulas = {"MOV": "+".join(STATS), "ST": "{HP}-{VIT}/2", "luck": "*".join(STATS)}
    archetypes = {"hunter": {"hp_bonus": 3, "stress_bonus": 1, "skills": {"locks": 2}}}
    skills = {"locks": {"name": "Locks", "stat": "DEX"}}
    drawn = charts({"formulas": formulas, "archetypes": archetypes, "skills": skills})
    for each in drawn["derived", "MOV"].rows:
        assert each.changed.chances == by_icepool(each.archetype, lambda s: sum(s.values()))
    stress = row(drawn["derived", "ST"], "hunter")
    assert stress.changed.chances == by_icepool("hunter", lambda s: s["VIT"].map(lambda v: 9 + v - v // 2))
    assert stress.saved.mean == 19
    locks = row(drawn["check", "skills.locks"], "hunter")
    assert locks.saved is None
    assert locks.changed.chances == by_icepool("hunter", lambda s: d(20).middle(3) + s["DEX"] // 3 + 2 >= 15)
    assert [key for key, chart in drawn.items() if chart.refusal] == [("derived", "luck"), ("check", "luck")]


def test_a_chart_has_just_what_the_sheets_would_show_even_where_a_formula_fails():
    dice = dict.fromkeys(STATS, "10") | {"VIT": "1d6", "MND": "1d4-2", "AGI": "1d3*9"}
    formulas = {
        "HP": "30/({VIT}-3)r+{MND}",
        "ST": "{HP}*{HP}*{AGI}-{VIT bonus}",
        "COR": "-{ST}/{MND}f",
        "MOV": "{MND}*900000000000/1000000000",
        "FRS": "{INI}+{COR}/2u",
    }
    rules = {"dice": dice, "formulas": formulas, "archetypes": {"scholar": {"hp_bonus": 2, "stress_bonus": -1}}}
    ruleset = Trial(system="alpha", saved=rules).rulesets["saved"]
    characters = []
    for vitality, mind, agility in product(range(1, 7), range(-1, 3), (9, 18, 27)):
        stats = dict.fromkeys(STATS, 10) | {"VIT": vitality, "MND": mind, "AGI": agility}
        characters.append(AlphaCharacter(id="a", name="a", sheet=AlphaSheet(archetype="scholar", stats=stats)))
    drawn = charts(saved=rules)
    for name in derived.DERIVED:
        counts = Counter(derived.value(character, ruleset, name) for character in characters)
        expected = {value: count / len(characters) for value, count in counts.items()}
        assert row(drawn["derived", name], "scholar").saved.chances == expected, name


def test_dice_that_roll_past_a_sheet_refuse_only_the_charts_that_use_them():
    drawn = charts({"archetypes": {"scholar": {"dice": {"SOC": "1d1000"}}}})
    assert [key for key, chart in drawn.items() if chart.refusal] == [("stat", "SOC"), ("check", "SOC")]
    assert "Scholar" in drawn["stat", "SOC"].refusal.en


def only(*keys):
    return {key: None for key in starter().archetypes if key not in keys}


def tally_after(trial, fights, tally=None, foe="hound"):
    return list(islice(play_on(trial, Opposition(foe=foe), 1, tally or Tally()), fights))[-1]


def test_both_rules_have_the_same_luck_and_batches_add_up_to_one_run():
    kept = only("scholar", "hunter")
    changed = kept | {"scholar": {"hp_bonus": 60}, "monk": {"name": "Monk"}}
    trial = Trial(system="alpha", saved={"archetypes": kept}, changed={"archetypes": changed})
    tally = tally_after(trial, 80, foe="bandit")
    assert tally == tally_after(trial, 50, tally_after(trial, 30, foe="bandit"), foe="bandit")
    hunter, scholar, monk = duels_of(trial, tally, 1).rows
    assert hunter.saved == hunter.changed
    assert hunter.saved.interval[0] < hunter.saved.share < hunter.saved.interval[1]
    assert hunter.difference.interval[0] < hunter.difference.share == 0
    assert 0 < scholar.difference.interval[0] < scholar.difference.share
    assert (monk.saved, monk.changed, monk.difference) == (None, scholar.saved, None)


def test_an_archetype_with_no_dice_to_roll_wins_just_the_fights_that_the_forecast_gives_it():
    kit = {"starting_weapons": [next(iter(starter().weapons))], "starting_armour": [next(iter(starter().armour))]}
    rules = {"dice": dict.fromkeys(STATS, "12"), "archetypes": only("scholar") | {"scholar": kit}}
    trial = Trial(system="alpha", saved=rules)
    weapon, armour = next(iter(starter().weapons.values())), next(iter(starter().armour.values()))
    sheet = AlphaSheet(archetype="scholar", stats=dict.fromkeys(STATS, 12), weapons=(weapon,), armour=(armour,))
    characters = (
        AlphaCharacter(id="hero", name="x", sheet=sheet).model_dump(mode="json"),
        AlphaCharacter(id="foe", name="x", sheet=starter().foes["hound"].sheet, npc=True).model_dump(mode="json"),
    )
    plan = Plan(system="alpha", house_rules=rules, characters=characters, sides={"hero": "party", "foe": "foes"})
    assert 0 < tally_after(trial, 100).scores["scholar"].saved == plan.play_out(1, 0, 100).wins["party"] < 100
