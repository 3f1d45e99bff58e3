from math import trunc

import pytest
from pydantic import ValidationError

from rules.games.alpha import derived
from rules.games.alpha.combat import actions
from rules.games.alpha.formulas import AUTHORS, DERIVED
from rules.games.alpha.ruleset import starter
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet
from rules.games.alpha.views.creation import archetype_options, typical_stats
from tests.rules.table import Table


def by_the_draft(sheet):
    stats = sheet.stats
    return {
        "MOV": trunc((stats.PHY + stats.AGI) / 2),
        "cMOV": trunc(stats.AGI / 4),
        "INI": trunc(stats.AGI / 3),
        "FRS": getattr(stats, sheet.foresight) if sheet.foresight else max(stats.INS, stats.RSN),
        "luck": 3 * stats.BLESS,
        "HP": 5 + stats.VIT + sheet.hp_bonus,
        "ST": 5 + stats.MND + sheet.stress_bonus,
        "COR": trunc((stats.MND + stats.VIT) / 4),
    } | sheet.overrides


def every_sheet():
    ruleset = starter()
    for key, archetype in ruleset.archetypes.items():
        stats = typical_stats(ruleset.dice | archetype.dice)
        for shift in (0, 1, 2, -17):
            shifted = stats.but(**{stat: score + shift for stat, score in stats})
            yield AlphaSheet(archetype=key, stats=shifted)
    for foe in ruleset.foes.values():
        yield foe.sheet


def breakdown(table, character, name):
    explained = table.game.sheet.explain(table[character], table.ruleset, name)
    assert sum(term.value for term in explained.terms) == explained.total
    return [(getattr(term.label, "en", term.label), term.value) for term in explained.terms]


@pytest.mark.parametrize("retyped", [{}, {name: f"({text})" for name, text in AUTHORS.items() if text}])
def test_the_authors_formulas_give_the_drafts_numbers_as_code_and_as_text(retyped):
    ruleset = Table(formulas=retyped).ruleset
    for sheet in every_sheet():
        character = AlphaCharacter(id="x", name="x", sheet=sheet)
        assert {name: derived.value(character, ruleset, name) for name in DERIVED} == by_the_draft(sheet)


@pytest.mark.parametrize(
    ("formula", "most"),
    [
        *[(text, 23) for text in ("10+VIT", "10+{VIT}", "１０＋ｖｉｔ", "10 + 生命", "=10+Vitality", "10＋｛生命｝")],
        ("（VIT＋1）×3÷2", 21),
        ("VIT/2u", 7),
        ("{VIT bonus}*生命加成", 16),
        ("壓力+{Careful movement}", 18),
        ("20", 20),
        ("VIT", 13),
    ],
)
def test_a_formula_is_taken_as_people_type_it(formula, most):
    table = Table(formulas={"HP": formula})
    hero = table.hero()
    assert table.derived(hero).hp.max == most
    assert breakdown(table, hero, "HP")[0][1] == most


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("10+NOPE", "unknown_operand"),
        ("{ }", "unknown_operand"),
        *[(text, "dice_in_arithmetic") for text in ("1d6+VIT", "2D", "(VIT)d6", "8a10", "2b6")],
        *[(text, "bad_arithmetic") for text in ("", "10+", "1.5*VIT", "VIT>3", "10 VIT", "__import__('os')")],
        ("耐久+1", "circular_formula"),
        ("luck", "circular_formula"),
        ("1+" * 60 + "1", "string_too_long"),
    ],
)
def test_a_formula_that_cannot_work_is_refused_at_its_field(formula, code):
    with pytest.raises(ValidationError) as caught:
        starter().model_validate(
            starter().model_dump() | {"formulas": {"HP": formula, "luck": "MOV", "MOV": "HP"}},
            context={"replaced": Table(formulas={"luck": "MOV", "MOV": "HP"}).ruleset},
        )
    assert [(error["type"], error["loc"]) for error in caught.value.errors()] == [(code, ("formulas", "HP"))]


@pytest.mark.parametrize(
    ("formula", "most", "words"),
    [
        ("100/(VIT-13)", 18, "divides by zero, so the author's formula stands in: 5 + Vitality"),
        ("VIT*9999999*9999999", 18, "too large to work out"),
        ("VIT*1000", 999, "comes to 13000, but a formula stops at 999"),
        ("-VIT*1000", -99, "stops at -99"),
    ],
)
def test_a_formula_that_fails_for_one_sheet_says_so_and_play_goes_on(formula, most, words):
    table = Table(formulas={"HP": formula})
    hero = table.hero()
    table.do("damage", hero, amount=1)
    ((label, number),) = breakdown(table, hero, "HP")
    assert (number, table.derived(hero).hp.max) == (most, most)
    assert words in label


def test_bonuses_and_effects_follow_the_formula_and_reach_the_values_that_name_it():
    table = Table(formulas={"HP": "10+VIT", "ST": "HP/2"}, archetypes={"scholar": {"hp_bonus": 3, "stress_bonus": 4}})
    hero = table.hero()
    table.do("edit", hero, sheet={"hp_bonus": 1})
    table.do("add_effect", hero, name="Tonic", adjust={"VIT": 1, "HP": 2})
    table.do("damage", hero, amount=9)
    assert breakdown(table, hero, "HP") == [
        ("10 + Vitality 14 (house rule)", 24),
        ("Archetype bonus", 3),
        ("This sheet's bonus", 1),
        ("Tonic", 2),
    ]
    assert table.derived(hero).stress.max == 30 // 2 + 4


def test_checks_and_the_sheet_follow_the_formulas():
    table = Table(formulas={"luck": "BLESS", "INI": "INS", "FRS": "SOC+1"})
    hero = table.hero(INS=7, SOC=2)
    assert table.do("luck", hero, faces=[19])["success"] is False
    assert (table.derived(hero).INI, table.derived(hero).FRS) == (7, 3)
    assert table.game.sheet.page(table[hero], table.ruleset).foresight is None


def test_the_wizard_shows_an_archetypes_bonus():
    def changes(**rules):
        (option,) = [each for each in archetype_options(Table(**rules).ruleset) if each.id == "scholar"]
        return option.changes

    assert changes(archetypes={"scholar": {"hp_bonus": 3}}) != changes()


def test_a_combatants_speed_follows_the_formula():
    table = Table(formulas={"MOV": "2*AGI"})
    hero = table.hero(AGI=11)
    table.start(hero)
    table.declare()
    table.ruleset = Table(formulas={"MOV": "AGI", "cMOV": "MOV"}).ruleset
    assert actions.speed(table.play(), hero) == 11
