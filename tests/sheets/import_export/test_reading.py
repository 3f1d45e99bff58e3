"""Files as people really save them."""

import io
import json
from datetime import date
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from core.web.problems import as_refusal, problem
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.errors import RuleError
from rules.registry import GAMES
from sheets.import_export.detecting import Reader
from tests.cast import STATS
from tests.rules.table import refused
from tests.sheets.import_export.sheets import files_of, made

HEAD = ["姓名", "範型", "體力", "敏捷", "技術", "生命", "精神", "理性", "社會", "本能", "祝福", "耐久"]
ROW = ["許阿明", "學者", *map(str, STATS.values()), "13/18"]


def read(content, system="alpha"):
    game = GAMES[system]
    return Reader(game, game.starter_ruleset, "en").file(content if isinstance(content, bytes) else content.encode())


def table(*rows, by=",", end="\n"):
    return "".join(by.join(row) + end for row in rows)


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "說明"
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(**files):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.xml", content)
    return file.getvalue()


PAIRS = list(zip(HEAD, ROW, strict=True))
SAVED = {
    "gbk": table([each.translate(str.maketrans("範體術會", "范体术会")) for each in HEAD], ROW).encode("gbk"),
    "big5": table(HEAD, ROW, end="\r\n").encode("cp950"),
    "utf-16 with no mark": table(HEAD, ROW, by="\t").encode("utf-16-le"),
    "old mac": table(HEAD, ROW, end="\r"),
    "titles and blanks": table(["我的角色卡"], [""] * 3, ["", *HEAD], [], ["", *ROW], ["製表：小美"], by=" ; "),
    "excel's hint": "sep=;\n" + table(HEAD, ROW, by=";"),
    "codes": table(
        ["Name", "ARCHETYPE", *(f"{code}{label}" for code, label in zip(STATS, HEAD[2:], strict=False)), "hp"], ROW
    ),
    "typed numbers": table(HEAD, [*ROW[:2], "１７", "14.0", "+12", *ROW[5:-1], "１３／１８"]),
    "upright, with no label for the name": table(["", ROW[0]], *PAIRS[1:]),
    "a form": table(*([*PAIRS[n], "", *PAIRS[n + 1], *PAIRS[n + 2]] for n in range(0, 12, 3))),
    "markdown": table(["", *HEAD, ""], ["", *["---"] * 12, ""], ["", *ROW, ""], by="|"),
    "scientific numbers": table(HEAD, [*ROW[:2], "1.70E+01", *ROW[3:]]),
    "upright, with remarks": table([*PAIRS[0], "備註"], *([*pair, "已確認"] for pair in PAIRS[1:])),
    "a total row": table(HEAD, ROW, ["合計", "", *ROW[2:]]),
    "a code fence": f"```csv\n{table(HEAD, ROW)}```",
    "a post": table(*PAIRS, by="："),
    "a decorated post": "".join(f"- [b]【{label}】[/b]: {value}\n" for label, value in PAIRS),
    "a crowded post": "　".join(f"{label}：{value}" for label, value in PAIRS),
    "bare pairs": table(*PAIRS[:2], by=":") + " ".join(f"{label} {value}" for label, value in PAIRS[2:]),
    "xlsx": workbook(HEAD, [*ROW[:2], *map(float, STATS.values()), "13/18"]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_it_reads_as_the_clean_file_does(content):
    (clean,), (found,) = read(table(HEAD, ROW)).arrivals, read(content).arrivals
    assert (clean.character.sheet.stats.model_dump(), clean.character.sheet.damage) == (STATS, 5)
    assert found == clean


def test_nothing_is_dropped_silently():
    delivery = read(
        table(
            ["Party"],
            ["name", "PHY", "耐久", "年齡", "MOV", "範型", "武器"],
            ["A", "17", "5/40", "31", "15", "龍", "蒸氣長銃"],
        )
    )
    (found,) = delivery.arrivals
    assert (found.texts["notes"], delivery.skipped) == ("年齡: 31\n範型: 龍", ["Party"])
    assert (found.character.sheet.overrides, found.character.sheet.damage) == ({"HP": 40}, 35)
    assert found.character.sheet.weapons[0].shots == 3
    beginnings = [" ".join(warning.en.split()[:2]) for warning in found.warnings]
    assert beginnings == ["No archetype", "HP has", "Not found,", "No place"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp950", "gbk"])
def test_a_small_sheet_is_read_in_each_encoding(encoding):
    (found,) = read(table(HEAD[:4], ROW[:4]).encode(encoding)).arrivals
    assert (found.character.name, found.character.sheet.stats.PHY) == ("許阿明", 17)


def test_big5_needs_no_chinese_labels():
    assert read("name,PHY\n許阿明,3\n".encode("cp950")).arrivals[0].character.name == "許阿明"


def test_a_wound_track_is_read_in_the_games_notation():
    (found,) = read("姓名：小蘭\n耐力：3\n生命值：8P 3B 4L 5A", "infinity").arrivals
    assert (found.character.sheet.health_max, dict(found.character.sheet.wounds)) == (20, {"B": 3, "L": 4, "A": 5})


def test_a_ccfolia_piece_as_other_tools_write_it():
    status = [{"label": "HP", "value": "7"}, {"label": "SAN", "value": 50, "max": 99}, {"label": "壓力"}]
    data = {"name": "x", "memo": "a\r\nb", "iconUrl": "", "initiative": 1.5, "status": status, "commands": "CC<=50"}
    (found,) = read(
        json.dumps({"kind": "character", "data": data | {"params": [{"label": "AGI", "value": "+1"}]}})
    ).arrivals
    assert (found.character.sheet.stats.AGI, found.character.sheet.damage) == (1, 12)
    assert found.texts == {"background": "a\nb", "notes": "SAN: 50/99\ninitiative: 1.5\nChat palette: CC<=50"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(HEAD, ROW, ["小華", "學者", "很高"]), "Row 3, column C (體力): “很高” is not a whole number."),
        (table(*PAIRS[:3], ["敏捷", "5000"]), "Row 4, column B (敏捷): 5000 is out of range"),
        (workbook(HEAD, [*ROW[:-1], date(2026, 12, 20)]), "Row 2, column L (耐久): “2026-12-20”"),
        (table([*HEAD, "PHY"], [*ROW, "3"]), "PHY is given a second time"),
        (table(HEAD, ['"許', *ROW[1:]], ROW), "quotation mark"),
        (bytes(range(128, 256)) + b"\xff", "save the file as UTF-8"),
        ("姓名,,甲\n體力,,很高,敏捷,,3\n技術,,2,生命,,3", "Row 2, column C (體力): “很高”"),
        ('// mine\n{"kind": "character", "data": {"name": "x", "params": [{"label": "PHY"}]}}', "JSON"),
        ("a,b\n1,2", "No labels of Alpha"),
        (table(HEAD), "No character"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><character/>', "XML"),
        (table(HEAD, *[ROW] * 201), "200 characters"),
        (table(HEAD, *[ROW] * 2001), "2,000 rows"),
        ("[{" + '"a":{' * 40 + "}" * 41 + "]", "32 levels"),
        (zipped(data=bytes(101 * 2**20)), "100 MB"),
        (zipped(data="<character/>")[:-9], "zip file is damaged"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "file",
)
def test_a_refusal_names_its_cause(content, words):
    with pytest.raises(RuleError) as caught:
        read(content)
    assert words in problem(caught.value).detail


def test_another_games_file_and_a_newer_one_are_refused():
    file = {"kind": "alpha-table character", "format": 1, "system": "arcana", "character": {}}
    with refused("other_game"):
        read(json.dumps(file))
    with refused("newer_format"):
        read(json.dumps(file | {"format": 99, "novelty": 1}))


def mangled(random, content):
    content = bytearray(content)
    for _ in range(random.randint(1, 4)):
        at, other = random.randrange(len(content) + 1), random.randrange(len(content) + 1)
        content[at : at + random.choice([0, 1, 1, 12])] = random.choice(
            [
                b"",
                random.randbytes(1),
                content[other : other + 20],
                random.choice([b'"', b"{", b"\n", b",", b"/", b"-9", b"9" * 12, b"null"]),
            ]
        )
    return bytes(content)


@pytest.mark.parametrize("system", GAMES)
def test_mangled_files_are_read_or_cleanly_refused(system):
    random, (table, character) = Random(system), made(system, "阿明", {"stats": STATS} if system == "alpha" else {})
    table.do("add_row", character.id, rows="items", values={"name": "煤", "note": "濕的"})
    files, outcomes = files_of(table, table[character.id], "hant"), set()
    files["xml"] = ZipFile(io.BytesIO(files["udonarium"])).read("data.xml")
    for content in files.values():
        for _ in range(60):
            try:
                outcomes.add(len(read(mangled(random, content), system).arrivals))
            except Exception as error:
                if as_refusal(error) is None:
                    raise
                outcomes.add(problem(as_refusal(error)).code)
    assert 1 in outcomes
    assert len(outcomes) > 4


def test_mangled_dice_are_rolled_or_cleanly_refused():
    random, outcomes = Random(1), set()
    for _ in range(3000):
        written = random.choice(
            ["x3 3d20m+{a}>=11 hi", "S(1d6+2)*2/3", "8R10[10]>=8", ".ww 8a9", "4d6kh3dl1", ".8wd10", "8B10>=8"]
        )
        try:
            outcomes.add(
                bool(roll(parse(mangled(random, written.encode()).decode(errors="replace")), Dice(random), {"a": 1}))
            )
        except RuleError as error:
            outcomes.add(problem(error).code)
    assert {True, "bad_roll", "too_many_dice"} <= outcomes
