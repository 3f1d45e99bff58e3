"""Skills, and what an archetype starts with. The usual hero has a Dexterity bonus of 4."""

import pytest

from rules.core.text import say
from rules.errors import InvalidError
from tests.cast import STATS
from tests.rules.table import MEI, Table

LOCKS = {"name": "開鎖", "stat": "DEX"}
SHEET = {"archetype": "scholar", "stats": STATS}


@pytest.fixture
def table():
    return Table(skills={"locks": LOCKS, "lore": {"name": "Lore", "stat": "RSN"}})


@pytest.fixture
def hero(table):
    return table.make(SHEET | {"skills": {"locks": 2}}, by=MEI)


def change_skills(table, **skills):
    table.ruleset = table.game.ruleset({"skills": skills}).following(table.ruleset)


def total(table, character, **fields):
    return table.do("check", character, difficulty=4, faces=[3, 9, 20], **fields)["total"]


def test_a_skill_adds_its_rank_to_its_stat_and_to_the_effects_on_that(table, hero):
    assert total(table, hero, skill="locks") == 11
    assert total(table, hero, stat="skills.locks") == 11
    assert total(table, hero, skill="lore") == total(table, hero, stat="RSN")
    table.do("add_effect", hero, name="Numb", modifiers={"DEX": -1})
    odds = table.preview("check", hero, skill="locks")
    assert [term.value for term in odds.terms] == [4, -1, 2, -4]
    assert table.game.sheet.explain(table[hero], table.ruleset, "locks").total == 5


@pytest.mark.parametrize("fields", [{}, {"skill": "nope"}, {"skill": "locks", "stat": "DEX"}])
def test_a_check_needs_one_stat_or_one_known_skill(table, hero, fields):
    with pytest.raises(InvalidError):
        table.do("check", hero, **fields)
    with pytest.raises(InvalidError):
        table.do("call_check", **fields)
    with pytest.raises(InvalidError):
        table.do("opposed", hero, opponent=hero, opponent_stat="DEX", **fields)


def test_a_rank_in_an_unknown_skill_is_refused(table, hero):
    with pytest.raises(InvalidError):
        table.do("edit", hero, sheet={"skills": {"nope": 1}})


def test_either_side_of_a_contest_may_use_a_skill(table, hero):
    foe = table.make(SHEET | {"skills": {"locks": 5}}, npc=True)
    assert total(table, hero, skill="locks", opponent=foe, opponent_skill="locks") == 9 + 6 - 9
    result = table.do("opposed", hero, skill="locks", opponent=foe, opponent_skill="locks", faces=[9] * 6)
    assert (result["total"], result["opponent_total"]) == (15, 18)


def test_a_player_cannot_probe_for_a_skill_that_only_a_foe_has(table, hero):
    secret = {"skills": {"hex": 3}, "carried_skills": {"hex": {"name": "Hex", "stat": "MND"}}}
    foe = table.make(SHEET | secret, npc=True)
    table.do("expose", foe, exposure="seen")
    with pytest.raises(InvalidError):
        table.preview("opposed", hero, by=MEI, stat="MND", opponent=foe, opponent_skill="hex")
    assert table.preview("opposed", hero, stat="MND", opponent=foe, opponent_skill="hex").chance < 0.5


def test_a_withheld_skill_is_known_only_to_the_sheets_that_came_with_it(table, hero):
    table.ruleset = table.ruleset.withholding({"skills": {"hex": {"name": "Hex", "stat": "MND"}}})
    witch = table[hero].but(sheet=table[hero].sheet.but(skills={"hex": 3}))
    assert [row.name for row in table.game.sheet.page(witch, table.ruleset).trained_skills] == ["Hex"]
    assert "Hex" not in table.game.checks.names(table.ruleset, table[hero]).values()

    with pytest.raises(InvalidError):
        table.do("edit", hero, by=MEI, sheet={"skills": {"hex": 1}})
    guess = {"skills": {"hex": 1}, "carried_skills": {"hex": {"name": "Guess", "stat": "PHY"}}}
    table.do("edit", hero, by=MEI, sheet=guess)
    assert "Hex" not in table.game.checks.names(table.ruleset.for_sheet(table[hero].sheet), table[hero]).values()
    with pytest.raises(InvalidError):
        table.do("edit", hero, by=MEI, sheet={"carried_skills": None})


def test_a_skill_is_named_in_chat_and_offered_in_the_palette(table, hero):
    lines = table.game.checks.palette(table[hero], table.ruleset, "en")
    assert [line.text for line in lines if line.name in ("開鎖", "Lore")] == ["/check 開鎖 4"]
    called = table.game.checks.read("開鎖判定 6 rusty", table.ruleset)
    assert (called.skill, called.difficulty, called.why) == ("locks", 6, "rusty")
    assert ("開鎖", 2) in table.game.sheet.labels(table[hero], table.ruleset)
    macros = {macro.name: macro for macro in table.game.import_export.palette(table[hero], table.ruleset, "en")}
    assert macros["開鎖"].bcdice == "3B20>=11-({Dexterity bonus}+2-4)"
    assert macros["開鎖"].hktrpg.endswith("+6")


def test_a_call_outlives_its_skill_being_renamed_and_removed(table, hero):
    untrained = table.make(SHEET)
    table.do("call_check", skill="locks")
    change_skills(table, locks=LOCKS | {"name": "Burglary"})
    change_skills(table)
    for character, expected in [(hero, 11), (untrained, 9)]:
        (asked,) = table.game.checks.prompt(table[character], table.ruleset).waiting
        assert say(asked.check, "en") == "Burglary"
        assert table.do("answer_call", character, faces=[3, 9, 20])["total"] == expected


def test_a_rank_counts_for_a_new_skill_of_the_same_name(table, hero):
    change_skills(table, again=LOCKS)
    (row,) = table.game.sheet.page(table[hero], table.ruleset).skills
    assert (row.id, row.rank) == ("again", 2)
    table.do("edit", hero, sheet={"skills": {"again": 3}})
    (row,) = table.game.sheet.page(table[hero], table.ruleset).skills
    assert row.rank == 3


def test_an_archetypes_kit_is_given_once_and_yields_to_what_was_entered():
    kit = {"starting_weapons": ["rifle"], "skills": {"locks": 2, "lore": 1}}
    table = Table(skills={"locks": LOCKS, "lore": {"name": "Lore", "stat": "RSN"}}, archetypes={"scholar": kit})
    sheet = table[table.make(SHEET | {"skills": {"locks": 0}})].sheet
    assert sheet.skills == {"locks": 0, "lore": 1}
    assert [weapon.name for weapon in sheet.weapons] == [table.ruleset.weapons["rifle"].name]
    assert sheet.weapons[0].id

    draft = table.game.draft_type(archetype="scholar", method="paper", typed=STATS, weapon="rifle")
    sheet = table[table.make(draft.finished(table.ruleset).model_dump())].sheet
    assert (len(sheet.weapons), sheet.skills) == (1, kit["skills"])
    assert say(draft.page(table.ruleset).starting_skills, "en") == "Skills: 開鎖 2, Lore 1"
