"""Spreadsheets that were laid out for people to read."""

from itertools import zip_longest

import pytest

from rules.games.infinity.sheet.traits import SKILLS
from tests.rules.table import refused
from tests.sheets.import_export.books import book, edited, with_shared_texts
from tests.sheets.import_export.test_reading import read, table

NAME = ["姓名", "林小安"]
FORM = [NAME, ["力量", 3], ["敏捷", 4], ["耐力", 2]]
PARTS = [["力量", 2, 1, 3], ["敏捷", 2, 2, 4], ["耐力", 2, None, 2]]
SHOP = [["名稱", "價格", "屬性"], *([f"商品{number}", number, "力量"] for number in range(2500))]
FIRST_SHEET = "xl/worksheets/sheet1.xml"


def stats(delivery):
    (found,) = delivery.arrivals
    attributes = found.character.sheet.attributes
    return found.character.name, attributes.strength, attributes.dexterity, attributes.stamina


def beside(left, right, width=3):
    pairs = zip_longest(left, right, fillvalue=[])
    return [[*one, *[None] * (width - len(one)), *other] for one, other in pairs]


LAYOUTS = {
    "merged labels": [
        ["姓名", None, "林小安"],
        ["力量", None, 3, "敏捷", None, 4],
        ["耐力", None, 2, "智力", None, None],
    ],
    "one stat to the side": [NAME, ["力量", 3, "敏捷", 4], ["耐力", 2], ["智力", 1]],
    "merged labels in a column": [[label, None, value] for label, value in FORM],
    "base, bonus and total": [NAME, [], ["屬性", "基礎", "加值", "總計"], *PARTS],
    "a dash for no bonus": [NAME, ["屬性", "基礎", "加值", "總計"], *PARTS[:2], ["耐力", 1, "—", 2]],
    "parts of any name": [NAME, [None, "天生", "血統", "合計"], *PARTS],
    "the total first": [NAME, ["Stat", "Total", "Base"], *([row[0], row[3], row[1]] for row in PARTS)],
    "two blocks": [NAME, [None, "基礎", "加值", "總計"] * 2, PARTS[0] + PARTS[1], PARTS[2]],
    "parts in rows": [NAME, *map(list, zip([None, "基礎", "加值", "總計"], *PARTS, strict=True))],
    "labels merged over their parts": [
        ["姓名", "力量", None, None, "敏捷", None, None, "耐力", None, None],
        [None, *["基礎", "加值", "總計"] * 3],
        ["林小安", 2, 1, 3, 2, 2, 4, 2, 0, 2],
    ],
    "totals by name": [["姓名", "力量基礎", "力量總計", "敏捷 total", "耐力"], ["林小安", 2, 3, 4, 2]],
    "values under their labels": [NAME, [], ["力量", "敏捷", "耐力"], [3, 4, 2]],
    "a long column of skills": beside(FORM, [[skill, 1] for skill in SKILLS]),
    "a list alongside": beside(FORM, SHOP),
    "a list underneath": [*FORM, [], *SHOP],
}


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_its_totals_in_a_workbook_and_as_csv(rows):
    as_text = table(*([str(cell or "") for cell in row] for row in rows))
    assert stats(read(book(card=rows), "infinity")) == ("林小安", 3, 4, 2)
    assert stats(read(as_text, "infinity")) == ("林小安", 3, 4, 2)


def test_the_parts_of_a_total_are_kept():
    (found,) = read(book(card=LAYOUTS["base, bonus and total"]), "infinity").arrivals
    assert found.texts["notes"] == "屬性\n基礎: 力量 2、敏捷 2、耐力 2\n加值: 力量 1、敏捷 2"


def test_a_list_on_the_same_worksheet_is_named():
    assert read(book(card=LAYOUTS["a list alongside"]), "infinity").skipped == ["a long list (名稱…) and all below it"]


def test_a_partys_total_column_is_not_a_breakdown():
    rows = [["姓名", "甲", "乙", "合計"], ["力量", 2, 3, 5], ["敏捷", 1, 1, 2], ["耐力", 1, 1, 2], ["智力", 1, 1, 2]]
    assert [found.character.name for found in read(book(party=rows), "infinity").arrivals] == ["甲", "乙"]


def test_titles_lists_and_templates_are_left_out_by_name():
    title = [["姓名", "請填在下一頁"], ["背景", "第三版"], ["金錢", 0]]
    blank = [[label] for label, _ in FORM]
    delivery = read(book(["範例"], 封面=title, 商店=SHOP, 空白=blank, 範例=FORM, 角色=FORM), "infinity")
    assert stats(delivery) == ("林小安", 3, 4, 2)
    assert delivery.skipped == ["封面", "商店", "空白", "範例 (hidden)"]


def test_every_worksheet_is_read():
    worksheets = {f"s{number}": [["姓名", f"第{number}人"], *FORM[1:]] for number in range(55)}
    arrivals = read(book(**worksheets), "infinity").arrivals
    assert [found.character.name for found in arrivals] == [f"第{number}人" for number in range(55)]


def test_what_is_left_out_is_counted_when_it_cannot_all_be_named():
    skipped = read(book(card=FORM, **{f"s{number}": [["雜記"]] for number in range(50)}), "infinity").skipped
    assert skipped[-2:] == ["s38", "and 11 more"]


def test_a_worksheet_of_other_things_is_not_read_to_its_end():
    other = [[f"row {number}", number] for number in range(1500)]
    broken_at_the_end = edited(book(other=other, card=FORM), FIRST_SHEET, "</sheetData>", "</broken>")
    assert read(broken_at_the_end, "infinity").skipped == ["other"]
    with refused("bad_workbook"):
        read(edited(book(card=FORM), FIRST_SHEET, "</sheetData>", "</broken>"), "infinity")


def test_a_formula_gives_its_saved_result_and_styled_text_is_joined():
    cells = (
        '<row><c t="inlineStr"><is><r><t>智</t></r><r><t>力</t></r>'
        '<rPh sb="0" eb="2"><t>ちりょく</t></rPh></is></c>'
        "<c><f>B2+B3</f><v>7.0000000000000009</v></c></row></sheetData>"
    )
    (found,) = read(edited(book(card=FORM), FIRST_SHEET, "</sheetData>", cells), "infinity").arrivals
    assert found.character.sheet.attributes.intelligence == 7


def test_a_huge_worksheet_is_left_out_by_name():
    content = edited(book(data=FORM, card=FORM), FIRST_SHEET, "</sheetData>", "<row/>" * 10**6 + "</sheetData>")
    assert read(content, "infinity").skipped == ["data (too large to read)"]


def test_texts_are_read_from_the_table_that_excel_keeps_them_in():
    content = with_shared_texts(book(card=[*FORM, ["背景", "一_x000A_二"]]))
    delivery = read(content, "infinity")
    assert (stats(delivery), delivery.arrivals[0].texts["background"]) == (("林小安", 3, 4, 2), "一\n二")
