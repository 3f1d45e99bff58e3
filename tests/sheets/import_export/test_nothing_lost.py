"""Text that is unclear, long or oddly spelled comes through a file whole, or is refused by name."""

import io
import re
from random import Random
from zipfile import ZipFile

import openpyxl
import pytest
from PIL import Image

from core.web.downloads import file_name
from rules.core.import_export.writing import export_character
from sheets.import_export import ccfolia, hktrpg, tables, udonarium
from tests.cast import STATS, Cast, at
from tests.rules.table import refused
from tests.sheets.import_export.books import book, with_shared_texts
from tests.sheets.import_export.sheets import files_of, made
from tests.sheets.import_export.test_reading import read, zipped

SHORT = f"name,{','.join(STATS)}\n阿明{',9' * 9}\n"


def written(sheet=None, background="", name="阿明", system="alpha"):
    table, character = made(system, name, sheet or {"archetype": "scholar", "stats": STATS})
    return export_character(table.game, table.ruleset, character, background, "en")


def test_a_file_with_two_equal_readings_is_refused_with_both_until_one_is_chosen(cast):
    path, content = f"{cast.campaign}imports/", SHORT.encode("gbk")
    problem = cast.mei.upload(path, content).json()
    assert (problem["field"], cast.state()) == ("encoding", {})
    assert "Big5 (“陝隴”), GBK (“阿明”)" in problem["detail"]
    for reply in (cast.mei.upload(path, content, encoding="GBK"), cast.mei.upload(f"{path}?encoding=gb2312", content)):
        assert reply.json()["characters"][0]["name"] == "阿明"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("石", "GBK"), ("陆", "GBK"), ("毛路", "GBK"), ("小K", "GBK"), ("羅", "Big5"), ("簡蘇", "Big5"), ("Ян", "UTF-8")],
)
def test_a_short_file_that_is_both_utf_8_and_chinese_is_refused_until_one_is_chosen(cast, name, encoding):
    path, content = f"{cast.campaign}imports/", SHORT.replace("阿明", name).encode(encoding)
    detail = cast.mei.upload(path, content).json().get("detail", "")
    assert "UTF-8" in detail
    assert f"{encoding} (“{name}”)" in detail
    assert cast.mei.upload(path, content, encoding=encoding).json()["characters"][0]["name"] == name


@pytest.mark.parametrize(
    "name", ["阿明", "明", "Zoë", "Ñoño", "Ó Briain", "Лев", "Саша", "Νίκος", "דוד", "ユキ", "😀", "Bob😀", "Rat × 2"]
)
def test_a_short_file_in_utf_8_is_read_without_a_question(name):
    delivery = read(SHORT.replace("阿明", name))
    assert (delivery.arrivals[0].character.name, delivery.warnings) == (name, [])


@pytest.mark.parametrize(("encoding", "code"), [("utf-8", "wrong_encoding"), ("rot13", "unknown_choice")])
def test_an_encoding_that_does_not_fit_is_refused(cast, encoding, code):
    assert cast.mei.upload(f"{cast.campaign}imports/", SHORT.encode("gbk"), encoding=encoding).json()["code"] == code


def test_a_less_likely_reading_is_named_in_a_warning(cast):
    reply = cast.mei.upload(f"{cast.campaign}imports/", SHORT.replace("阿明", "李志").encode("cp950")).json()
    assert "read as Big5 (“李志”). It could also be GBK" in reply["warnings"][0]


@pytest.mark.parametrize("encoding", ["cp950", "gbk", "utf-16-be"])
def test_chinese_labels_settle_the_encoding_of_a_short_file(encoding):
    delivery = read("姓名,生命,敏捷\n張謝,9,9\n".encode(encoding))
    assert (delivery.arrivals[0].character.name, delivery.warnings) == ("張謝", [])


def test_the_encoding_of_xml_in_a_zip_can_be_chosen(cast):
    xml = '<character><data><data name="common"><data name="name">阿明</data></data></data></character>'
    path, content = f"{cast.campaign}imports/", zipped(data=xml.encode("gbk"))
    assert cast.mei.upload(path, content).json()["code"] == "ambiguous_encoding"
    assert cast.mei.upload(path, content, encoding="GBK").json()["characters"][0]["name"] == "阿明"


@pytest.mark.parametrize("file", [SHORT, "姓名：阿明\n範型：木匠\n體力：9\n壓力：3\n侵蝕：1\n"])
def test_stats_with_no_known_archetype_make_an_old_human_and_a_warning(cast, file):
    reply = cast.mei.upload(f"{cast.campaign}imports/", file.encode()).json()
    hero = at(reply["characters"][0]["id"])
    assert any("No archetype was found" in warning for warning in reply["warnings"])
    assert cast.mei.get(hero)["derived"]["corruption"]["current"] == int("侵蝕" in file)
    assert {"stress", "corruption"} <= set(re.findall(r'class="sheet-gauge gauge (\w+)', cast.mei.page(hero)))


@pytest.mark.parametrize("old_human", [False, True])
def test_a_sheet_with_no_archetype_comes_back_as_what_it_was(old_human):
    table, character = made("alpha", "犬", {"stats": STATS, "old_human": old_human})
    (back,) = read(files_of(table, character, "en")["csv"]).arrivals
    assert (back.character.sheet, back.warnings) == (character.sheet, [])


@pytest.mark.parametrize("saved_by", [bytes, with_shared_texts])
def test_text_that_looks_like_an_escape_comes_back_from_a_workbook(saved_by):
    text = "_x0041_ _x005F_ _x0041_x0042_ ax005F_b"
    (back,) = read(saved_by(tables.write_xlsx([written(background=text, name="_x0041_")]))).arrivals
    assert (back.character.name, back.texts["background"]) == ("_x0041_", text)


def test_an_escaped_emoji_in_a_workbook_is_read():
    content = book(card=[["姓名", "體力", "敏捷"], ["_xD83D__xDE00__xD83D_", 9, 9]])
    assert read(content).arrivals[0].character.name == "😀\ufffd"


def test_a_long_sheet_goes_into_the_partys_workbook_and_comes_back_whole():
    items = [{"name": f"箱{number}", "note": "重" * 500} for number in range(100)]
    backgrounds = ["😀" * 20_000 + " " * 13_000 + "_x0041" * 2_500 + "_完", "短…"]
    party = [written({"stats": STATS, "items": items}, backgrounds[0]), written(background=backgrounds[1], name="小美")]
    content = tables.write_xlsx(party)
    cells = [str(value) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values for value in row]
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    arrivals = read(content).arrivals
    assert [arrival.texts for arrival in arrivals] == [{"background": text, "notes": ""} for text in backgrounds]
    assert [item.note for item in arrivals[0].character.sheet.items] == ["重" * 500] * 100


@pytest.mark.parametrize("form", ["json", "csv", "xlsx", "ccfolia", "udonarium"])
def test_every_line_of_a_long_ledger_comes_back_from_a_file(db, form):
    cast = Cast("infinity")
    names = [f"第{number}筆" for number in range(450)]
    sheet = {"ledger": {"lines": [{"name": name} for name in names]}}
    hero = cast.gm.post("characters/", campaign=cast.id, name="阿明", sheet=sheet)["id"]
    file = cast.gm.request("get", f"{at(hero)}export/{form}/").getvalue()
    (twin,) = cast.gm.upload(f"{cast.campaign}imports/", file).json()["characters"]
    assert [line["name"] for line in cast.gm.get(at(twin["id"]))["sheet"]["ledger"]["lines"]] == names


def test_a_very_long_name_in_a_list_goes_to_the_notes_in_one_piece():
    (arrival,) = read(f"姓名,體力,物品\n阿明,9,{'長' * 650}\n").arrivals
    assert (arrival.character.sheet.items, arrival.texts["notes"]) == ((), f"物品: {'長' * 650}")


def test_a_character_below_a_long_list_is_not_taken_for_a_part_of_it():
    form = [["姓名", "阿明"], ["體力", 9], ["敏捷", 9]]
    rows = [*form, [], *([f"貨{number}", number] for number in range(300)), [], *form]
    with refused("stats_below_list"):
        read(book(card=rows))


def test_hktrpg_gets_a_long_background_and_name_whole_in_further_lines():
    background = "".join(f"第{number}天。" for number in range(600))
    card, *further = hktrpg.write(written(background=background, name="長" * 80)).splitlines()
    assert f"Name:{'長' * 80};" in card
    assert all(line.startswith(f".char edit name[{'長' * 49}…]~ notes[") and len(line) < 2000 for line in further)
    assert "".join(re.findall(r"Background\d*:(.*?);", card + "".join(further))) == background


def test_a_pool_that_is_too_large_for_a_dice_bot_says_so():
    character = written({"attributes": {"strength": 700}}, system="infinity")
    assert re.search(r"\(200\)R10.*only 200 of \d+ dice", ccfolia.palette(character))
    assert re.search(r"Strength\(only600of\d+dice\): .600wd10", hktrpg.write(character))


def test_a_detailed_portrait_is_small_enough_for_udonarium():
    portrait = io.BytesIO()
    Image.frombytes("RGB", (1024, 1024), Random(0).randbytes(3 * 2**20)).save(portrait, "WEBP", quality=85)
    with ZipFile(io.BytesIO(udonarium.write(written(), portrait.getvalue(), "en"))) as archive:
        picture = archive.infolist()[1]
        assert 2**19 < picture.file_size <= 2 * 2**20
        assert picture.filename.removesuffix(".png").encode() in archive.read("data.xml")


@pytest.mark.parametrize("suffix", [".json", ".rules.json", ".xlsx"])
@pytest.mark.parametrize("name", ["", ".", ". .", "😀" * 80, "長" * 80, "a/b\\c\u202e"])
def test_a_download_keeps_its_suffix_and_fits_a_file_system(name, suffix):
    result = file_name(name + suffix)
    assert re.fullmatch(rf"[^./\\ ][^/\\\u202e]*{re.escape(suffix)}", result)
    assert len(f"{result} (1).crdownload".encode()) <= 255
