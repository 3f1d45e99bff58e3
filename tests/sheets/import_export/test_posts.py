"""Sheets as players type them in a forum, and the lists on them."""

import json

import pytest

from rules.core.text import say
from rules.errors import RuleError
from tests.sheets.import_export.test_reading import read


def arrival(text, system="infinity"):
    (found,) = read(f"姓名：林小安\n{text}", system).arrivals
    return found


def entered(text, system="infinity"):
    return arrival(text, system).character.sheet.model_dump(mode="json", exclude_defaults=True)


def names(rows):
    return [say(row.name, "hant") for row in rows]


def warnings_of(found):
    return " ".join(warning.en for warning in found.warnings)


@pytest.mark.parametrize(
    ("text", "strength", "dexterity"),
    [
        ("▓力量：基础（3）传奇（0）\n▓敏捷=内在(3)+完美(1)=4 传奇（0）", 3, 4),
        ("力量：2+1\n敏捷：基礎(3)+血統(2)", 3, 5),
        ("力量：3（+1）\n敏捷：3+2-1=4", 3, 4),
        ("属性：力量3，敏捷4，耐力2", 3, 4),
        ("生理屬性：力量：3　敏捷：4", 3, 4),
        ("力量：3敏捷：4", 3, 4),
        ("力量：3\t幸運：\t敏捷：4 年齡：19", 3, 4),
        ("力量：3\n灵巧：4", 3, 4),
        ("力量3 敏捷4\n属性：力量+2 敏捷+2\n前提：力量5", 3, 4),
    ],
)
def test_attributes_are_read_however_they_are_worked_out(text, strength, dexterity):
    attributes = entered(text)["attributes"]
    assert (attributes["strength"], attributes["dexterity"]) == (strength, dexterity)


def test_the_working_of_a_number_is_kept():
    assert arrival("敏捷=内在(3)+完美(1)=4 传奇（0）").texts["notes"] == "敏捷: 内在(3)+完美(1)=4 传奇（0）"


@pytest.mark.parametrize("given", ["很高", "3-5", "3 4", "1d6", "3.5"])
def test_what_is_no_single_number_is_refused(given):
    with pytest.raises(RuleError, match="cell_not_a_number"):
        arrival(f"力量：{given}")


def test_an_empty_value_does_not_take_the_next_label():
    found = arrival("肉搏：2\t学识：\t占星：1\t驯兽：1")
    assert (found.character.sheet.skills, found.texts["notes"]) == ({"brawl": 2, "animal_ken": 1}, "占星: 1")


@pytest.mark.parametrize("text", ["运动：2（攀爬）\n枪械：3（步枪，手枪）", "运动2(攀爬) 枪械3(步枪、手枪)"])
def test_names_in_brackets_after_a_skill_are_its_specialties(text):
    sheet = entered(text)
    assert sheet["skills"] == {"athletics": 2, "firearms": 3}
    assert [(row["skill"], row["name"]) for row in sheet["specialties"]] == [
        ("athletics", "攀爬"),
        ("firearms", "步枪"),
        ("firearms", "手枪"),
    ]


def test_skills_by_field_and_two_labels_in_one():
    assert entered("力量：1\n手艺-木工：2\n表達（朗誦）：1\n美德/恶德：希望/懒惰") == {
        "skills": {"crafts:木工": 2, "expression:朗誦": 1},
        "virtue": "hope",
        "vice": "sloth",
    }
    assert entered("strain: 0\nArt (oils): 2", "arcana") == {"fields": [{"name": "oils", "skill": "art", "level": 2}]}


def test_a_feat_has_its_level():
    feats = arrival("專長：夜視2、耐寒（3）、快手 Lv4、好運").character.sheet.feats
    assert [(feat.name, feat.level) for feat in feats] == [("夜視", 2), ("耐寒", 3), ("快手", 4), ("好運", 1)]


def test_an_unknown_weapon_does_not_take_the_known_ones_with_it():
    found = arrival("武器：司爐斧、祖傳大鎚、杖中劍×2\n武器：袖裡銃（鍍銀）", "alpha")
    weapons = found.character.sheet.weapons
    assert names(weapons) == ["司爐斧", "杖中劍", "杖中劍", "袖裡銃（鍍銀）"]
    assert [weapon.damage for weapon in weapons] == ["1d10+2", "1d6+2", "1d6+2", "1d6+1"]
    assert found.texts["notes"] == "武器: 祖傳大鎚"
    assert "祖傳大鎚" in warnings_of(found)


def test_a_weapon_that_is_added_without_its_numbers_says_so():
    found = arrival("武器：消防斧、祖傳大鎚")
    assert names(found.character.sheet.weapons) == ["消防斧", "祖傳大鎚"]
    assert "Fill in their numbers: 祖傳大鎚" in warnings_of(found)


def test_a_comma_in_brackets_does_not_split_an_item():
    items = arrival("物品：繩索(10m, 麻)、煤x3, Box 2, 火把×2（濕）", "alpha").character.sheet.items
    assert [(say(item.name, "hant"), item.count) for item in items] == [
        ("繩索(10m, 麻)", 1),
        ("煤", 3),
        ("Box 2", 1),
        ("火把（濕）", 2),
    ]


def test_what_a_list_cannot_hold_is_kept():
    found = arrival("物品：" + "、".join(f"石{number}號" for number in range(202)), "alpha")
    assert (len(found.character.sheet.items), found.texts["notes"]) == (200, "物品: 石200號、石201號")


def test_a_heading_with_no_value_is_kept():
    found = arrival("力量：2\n专长：\n夜視（2）：\n在暗處也看得清楚。")
    assert found.texts["notes"] == "夜視（2）\n在暗處也看得清楚。"
    assert "夜視" in warnings_of(found)


def test_a_piece_keeps_its_items_that_have_no_value():
    (found,) = read(
        '<character><data name="character"><data name="detail"><data name="力量">3</data>'
        '<data name="隨身物"><data name="銀懷錶"/><data name="電腦"/></data>'
        '<data name="物品"><data name="舊地圖"/></data>'
        "</data></data></character>",
        "infinity",
    ).arrivals
    assert (found.texts["notes"], names(found.character.sheet.items)) == ("隨身物: 銀懷錶\n隨身物: 電腦", ["舊地圖"])
    piece = {"kind": "character", "data": {"name": "x", "params": [{"label": "銀懷錶", "value": ""}]}}
    assert read(json.dumps(piece)).arrivals[0].texts["notes"] == "銀懷錶"
