"""Small files that would unpack, or be read, to more than a server can hold."""

import json

import pytest

from sheets.import_export import limits
from tests.rules.table import refused
from tests.sheets.import_export.books import book, edited
from tests.sheets.import_export.test_reading import HEAD, ROW, read, table, zipped

SHEET = "xl/worksheets/sheet1.xml"


def with_rows(xml):
    return edited(book(card=[HEAD, ROW]), SHEET, "</sheetData>", f"{xml}</sheetData>")


def piece(**data):
    return json.dumps({"kind": "character", "data": data})


PAST_A_LIMIT = {
    "worksheets": (lambda: book(**{f"s{number}": [] for number in range(251)}), "too_many_worksheets"),
    "a party": (lambda: book(party=[HEAD, *[ROW] * 300]), "too_many_characters"),
    "a far row": (lambda: with_rows('<row r="99999"><c><v>1</v></c></row>'), "table_too_large"),
    "a far column": (lambda: with_rows('<row><c r="XFD3"><v>1</v></c></row>'), "table_too_large"),
    "an endless row": (lambda: with_rows(f"<row>{'<c/>' * 20_000}<c><v>1</v></c></row>"), "table_too_large"),
    "styles": (lambda: edited(with_rows(""), "xl/styles.xml", "<xf", "<xf/>" * 10**6 + "<xf"), "workbook_too_large"),
    "a namespace in a workbook": (lambda: with_rows(f'<row xmlns:a="{"x" * 500}"/>'), "bad_workbook"),
    "entities": (lambda: edited(with_rows(""), SHEET, "<worksheet", "<!DOCTYPE a []><worksheet"), "bad_workbook"),
    "one text many times": (lambda: book(card=[HEAD, *[[*ROW, "長" * 30_000]] * 70]), "text_too_long"),
    "text": (lambda: table(HEAD, ROW) + " " * 2_000_000, "text_too_long"),
    "pairs": (lambda: "姓名：甲\n體力：1\n" + "AGI1 " * 200_001, "too_many_values"),
    "json": (lambda: piece(params=[1] * 200_001), "too_many_values"),
    "xml": (lambda: f"<character>{'<a/>' * 200_001}</character>", "too_many_values"),
    "xml in a zip": (lambda: zipped(data=f"<character>{' ' * 11 * 2**20}</character>"), "unpacks_too_large"),
    "a namespace": (lambda: f'<character xmlns="{"x" * 500}"/>', "bad_xml"),
    "pieces": (lambda: f"<room>{'<character/>' * 201}</room>", "too_many_characters"),
}


@pytest.mark.parametrize(("make", "code"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_by_name(make, code):
    with refused(code):
        read(make())


def test_a_workbook_is_read_for_only_so_long(monkeypatch):
    monkeypatch.setattr(limits, "MOST_WORKBOOK_NODES", 1000)
    with refused("workbook_too_large"):
        read(with_rows("<row/>" * 1000))


def test_empty_rows_and_a_rooms_long_chat_do_not_count():
    assert len(read(table(HEAD, ROW) + ",,,\n" * 5000).arrivals) == 1
    assert len(read(with_rows('<row><c s="0"/></row>' * 5000)).arrivals) == 1
    assert len(read(zipped(data="<character/>", chat=" " * 11 * 2**20)).arrivals) == 1


def test_a_row_is_not_cut_off_by_the_empty_ones_before_it():
    with refused("table_too_large"):
        read(table(HEAD, ROW) + "\n" * 5000 + table(ROW))
