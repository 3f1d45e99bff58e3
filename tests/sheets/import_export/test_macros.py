"""What other tools' dice bots are given."""

import re

import pytest

from rules.core.import_export.formulas import for_bcdice, for_hktrpg
from rules.core.import_export.writing import export_character
from sheets.import_export import ccfolia, hktrpg, posts
from tests.cast import STATS
from tests.sheets.import_export.sheets import made
from tests.sheets.import_export.test_reading import read


def written(system, sheet, language="hant", name="阿明"):
    table, character = made(system, name, sheet)
    return export_character(table.game, table.ruleset, character, "", language)


def section(character, name):
    return re.findall(r"(.*?): ?(.*?);", re.search(rf"{name}\[(.*?)\]~", hktrpg.write(character))[1])


@pytest.mark.parametrize(
    ("formula", "bcdice", "rr"),
    [
        ("2d6kh", "2D6KH1", "2d6kh1"),
        ("D6 + 3", "1D6+3", "1d6+3"),
        ("4d6dl", "4D6KH3", "4d6kh3"),
        ("5d6kl3kl2", "5D6KL2", "5d6kl2"),
        ("3d20m", "", "3d20dh1dl1"),
        ("5d6kh3kl1", "", "5d6dh2dl2"),
        ("1+(1d6+2)/2*3", "1+(1D6+2)/2*3", "1+floor((1d6+2)/2)*3"),
        ("1d8*3/2/2", "1D8*3/2/2", "floor(floor(1d8*3/2)/2)"),
        ("3", "C(3)", "3"),
    ],
)
def test_damage_is_spelled_out_for_each_bot(formula, bcdice, rr):
    assert (for_bcdice(formula), for_hktrpg(formula)) == (bcdice, f".rr {rr}")


def test_hktrpg_gets_no_two_rolls_of_one_name():
    weapons = [{"name": name, "damage": "2d6kh"} for name in ("Old axe", "old  AXE", "Oldaxe2", "Luck")]
    rolls = section(written("alpha", {"stats": STATS, "weapons": weapons}, "en"), "roll")
    names = [name.lower() for name, _ in rolls]
    assert len(set(names)) == len(names) == 19
    assert {"oldaxe", "oldaxe2", "oldaxe22", "luck2"} <= set(names)
    assert [roll for _, roll in rolls].count(".rr 2d6kh1") == 4


def test_hktrpg_gets_nothing_longer_than_it_takes():
    weapons = [{"name": "😀" * 40 + str(number), "damage": "1"} for number in range(30)]
    character = written("alpha", {"stats": STATS, "weapons": weapons}, name="長" * 80)
    assert f"name[{'長' * 49}…]~" in hktrpg.write(character)
    assert max(len(name.encode("utf-16-le")) for name, _ in section(character, "roll")) <= 2 * 50
    assert max(len(note.encode("utf-16-le")) for _, note in section(character, "notes")) <= 2 * 1500


def test_a_pool_has_its_bonus_successes_and_skills_have_their_fields():
    sheet = {
        "attributes": {"strength": 6, "dexterity": 11, "intelligence": 3},
        "skills": {"firearms": 5, "crafts:木工": 2},
        "weapons": [{"name": "槍", "form": "gun", "damage": 2, "again": 9}, {"name": "弓", "form": "bow"}],
    }
    character = written("infinity", sheet)
    rolls = dict(section(character, "roll"))
    assert (rolls["力量"], rolls["敏捷+槍械"], rolls["智力+手藝（木工）"]) == (
        ".7wd10 附加成功+1",
        ".16wd10 附加成功+3",
        ".5wd10",
    )
    assert (rolls["槍"], rolls["弓"]) == (".18wd9 附加成功+3", ".11wd10-1 附加成功+2")
    assert ("手藝-木工", "2") in section(character, "state")
    assert {
        "({力量}+1)R10[10]>=8 力量 (附加成功 +1)",
        "({敏捷}+{槍械})R10[10]>=8 敏捷+槍械 (附加成功 +3)",
        "({智力}+2)R10[10]>=8 智力+手藝（木工）",
    } <= set(ccfolia.palette(character).splitlines())
    assert read(posts.write(character), "infinity").arrivals[0].character.sheet.skills == sheet["skills"]
