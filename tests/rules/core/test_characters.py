import pytest

from rules.errors import InvalidError
from tests.cast import STATS
from tests.rules.table import MEI, Table, refused


@pytest.mark.parametrize(
    ("system", "sheet", "patch", "field"),
    [
        ("infinity", {"attributes": {"stamina": 4}}, {"attributes": {"stamina": None}}, "sheet.attributes.stamina"),
        ("alpha", {"stats": STATS, "hp_bonus": 2}, {"hp_bonus": None}, "sheet.hp_bonus"),
        ("arcana", {"money": 9}, {"money": None}, "sheet.money"),
    ],
)
def test_a_careful_edit_refuses_an_emptied_number(system, sheet, patch, field):
    table = Table(system)
    with pytest.raises(InvalidError) as caught:
        table.do("edit", table.make(sheet), sheet=patch, careful=True)
    assert (caught.value.code, caught.value.field) == ("missing", field)


def test_a_careful_edit_may_empty_what_is_optional(table):
    hero = table.make({"stats": STATS, "overrides": {"MOV": 3}})
    table.do("edit", hero, sheet={"overrides": {"MOV": None}}, careful=True)
    assert table[hero].sheet.overrides == {}


@pytest.mark.parametrize(
    ("system", "sheet", "damage", "patch", "state"),
    [
        ("infinity", {"attributes": {"stamina": 4}}, {"A": 7}, {"attributes": {"stamina": 1}}, "dead"),
        ("alpha", {"stats": STATS}, {"amount": 10}, {"stats": {"VIT": 1}}, "down"),
    ],
)
def test_an_edit_that_would_kill_or_fell_is_refused_until_it_is_meant(system, sheet, damage, patch, state):
    table = Table(system)
    hero = table.make(sheet, MEI)
    table.do("damage", hero, **damage)
    with refused("grave_edit"):
        table.do("edit", hero, by=MEI, sheet=patch, careful=True)
    table.do("edit", hero, by=MEI, sheet=patch)
    assert table.game.sheet.health(table[hero], table.ruleset).id == state
    table.do("edit", hero, by=MEI, sheet={"money": 3}, careful=True)
    assert table[hero].sheet.money == 3


@pytest.mark.parametrize(
    ("system", "sheet", "patch", "line"),
    [
        ("infinity", {"skills": {"crafts:木工": 1}}, {"skills": {"crafts:木工": 2}}, "x的手藝（木工） 1 → 2"),
        ("alpha", {"stats": STATS, "archetype": "scholar"}, {"archetype": "orphan"}, "x的範型 學者 → 孤兒"),
        ("arcana", {"skills": {"melee": 1}}, {"skills": {"melee": 2}}, "x的武鬥 1 → 2"),
    ],
)
def test_the_log_of_an_edit_has_names_and_no_ids(system, sheet, patch, line):
    table = Table(system)
    table.do("edit", table.make(sheet), sheet=patch)
    assert table.sentences(language="hant") == [line]


def test_the_log_of_a_rows_edit_names_pools_and_skills_and_leaves_a_note_as_typed():
    table = Table("infinity")
    hero = table.make({"skills": {"expression:歌唱": 1}})
    pools = [table.do("add_row", hero, rows="energies", values={"name": name})["row"] for name in ("內力", "魔力")]
    power = {"name": "神射", "energy": pools[0], "skill": "brawl", "note": "brawl"}
    row = table.do("add_row", hero, rows="powers", values=power)["row"]
    changes = {"energy": pools[1], "skill": "expression:歌唱", "note": "crafts:木工"}
    table.do("edit_row", hero, rows="powers", row=row, values=changes)
    shown = [line.split(" ", 1)[1] for line in table.sentences(language="hant")]
    assert shown == ["內力 → 魔力", "肉搏 → 表達（歌唱）", "brawl → crafts:木工"]


def test_a_field_for_a_skill_that_takes_none_is_refused_in_words():
    table = Table("infinity")
    with pytest.raises(InvalidError) as caught:
        table.do("buy_skill", table.make({"xp": 9}), skill="firearms", field="狙擊")
    assert (caught.value.code, caught.value.values["skill"].hant) == ("skill_takes_no_field", "槍械")
