"""Rollable tables as people lay them out, and reading a page out."""

from html import unescape

import pytest

from rules.core.stage.headers import DICE_IN_PROSE, dice_in
from rules.errors import InvalidError
from table.stage import cues
from tests.table.stage.test_notes import beside_the_stage, write


def table(*rows):
    rule = "|".join("-" for _ in rows[0].split("|"))
    return "\n".join(f"| {row} |" for row in (rows[0], rule, *rows[1:]))


def rolled(cast, body, *faces):
    return cast.gm.post(f"pages/{write(cast, body)}/tables/0/roll/", faces=faces)["result"]


@pytest.mark.parametrize(
    ("header", "dice"),
    [
        *((dice, dice) for dice in ("1d6 + 2", "3d20m", "4d6kh3", "1d8+1d12", "2 + 1d6", "(1d6+1)*10", "d66", "2D")),
        *((dice, dice) for dice in ("8a10", "5B6>=4", "1d6 - 2", "1d100/10")),
        ("擲１ｄ６ ＋ ２", "1d6 + 2"),
        ("Roll (1d6 + 2)", "1d6 + 2"),
        ("天氣（2d6）", "2d6"),
        ("(roll 1d6)", "1d6"),
        ("Loot - 1d6", "1d6"),
        ("1d6 - loot", "1d6"),
        ("1d6（天氣）", "1d6"),
        ("d6結果", "d6"),
        ("Table 2 d20", "d20"),
        ("3D model", None),
    ],
)
def test_a_header_is_read_whole(header, dice):
    assert dice_in(header) == dice


@pytest.mark.parametrize("header", ["1d6+STR", "力量 + 1d6", "1d6 + {力量}", "2d6kx", "2d20m", "1d6 +", "1d0"])
def test_a_header_is_never_read_in_part(header):
    with pytest.raises(InvalidError, match="table_header_unread"):
        dice_in(header)


@pytest.mark.parametrize("dice", ["1d6 + 2", "2d6+1d4", "3d20m", "4d6kh3", "1d6*10", "d%"])
def test_dice_in_a_sentence_are_one_button(dice):
    assert DICE_IN_PROSE.findall(f"Take {dice} harm.") == [dice]


@pytest.mark.parametrize(
    ("rows", "faces", "total", "text"),
    [
        (["1d6 + 2 | Sky", "3-5 | sun", "6-8 | rain"], [4], 6, "rain"),
        (["3d20m | Foe", "1-10 | wolf", "11-20 | dragon"], [2, 12, 20], 12, "dragon"),
        (["d4 | Foe | d4 | Foe", "1 | a | 3 | c", "2 | b | 4 | d"], [3], 3, "c"),
        (["2d6 | Move", "10+ | hit", "7-9 | cost", "6- | miss"], [1, 2], 3, "miss"),
        (["2d6 | Move", "10+ | hit", "7+ | cost"], [4, 4], 8, "cost"),
        (["d2 | Foe", "**Night** | ", "1 | a wolf", " | and its cub", "2 | b"], [1], 1, "a wolf · and its cub"),
        (["d2 | Foe", "1 | a %%rabid%%wolf", "2 | ~~three~~ two rats"], [2], 2, "two rats"),
    ],
)
def test_a_table_gives_the_right_row(cast, rows, faces, total, text):
    assert rolled(cast, table(*rows), *faces) == {"total": total, "text": text}


def test_a_long_row_is_given_whole(cast):
    assert rolled(cast, table("d2 | Tale", f"1-2 | {'字' * 5000}"), 1)["text"] == "字" * 5000


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (["1d6 + STR | Foe", "1-6 | a"], "table_header_unread"),
        (["d6 | Foe", "1-3 | a", "4 or 5 | b"], "table_row_unread"),
        (["d6 | Foe", "1-3 | a", "6-4 | b"], "table_row_unread"),
        (["d6 | Foe", "1-3 | a", "3-6 | b"], "table_rows_overlap"),
        (["d6 | Foe", "1+ | a", "4+ | b"], "table_rows_overlap"),
        (["d2 | 1 | 2", "Foe | a | b"], "table_layout_unread"),
        (["Foe | d2", "a | 1", "b | 2"], "table_layout_unread"),
    ],
)
def test_a_table_that_cannot_be_read_says_so(cast, rows, code):
    page = write(cast, table(*rows))
    assert cast.gm.refused(f"pages/{page}/tables/0/roll/") == (400, code)
    assert "This table cannot be rolled" in beside_the_stage(cast, page)


@pytest.mark.parametrize("roller", ["gm", "mei"])
def test_a_result_names_no_secret_to_the_table_though_the_roller_knows_it(cast, roller):
    write(cast, "", title="Vampire", readers=[cast.mei.user.id])
    body = table("d2 | Foes of [[Vampire]]", "1-2 | [[Vampire]] or [[Vampire|a priest]] :::gm BUTLER :::")
    page = write(cast, body, visibility="table")
    result = getattr(cast, roller).post(f"pages/{page}/tables/0/roll/")["result"]
    assert result["text"] == "Vampire or a priest"
    assert cast.said(cast.jun) == ["Foes of ＿＿＿ (d2): ＿＿＿ or a priest"]
    assert "Vampire" not in str(cast.log(cast.jun))


def test_a_secret_result_is_read_out_without_its_secret_link(cast):
    rolled(cast, table("d2 | Foe", "1-2 | A [[Vampire]]"), 1)
    assert cast.log()[0]["events"][0]["values"]["aloud"] == "A ＿＿＿"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("~~three bodies~~ two passengers", "two passengers"),
        ("Not **~~three~~** but *two*", "Not but *two*"),
        ("A [[Vampire]] bows.", r"A \uff3f\uff3f\uff3f bows."),
    ],
)
def test_what_is_struck_or_secret_is_not_read_out(cast, written, said):
    assert f'"text": "{said}"' in unescape(beside_the_stage(cast, write(cast, written)))


def test_a_page_with_too_many_buttons_says_so(cast, monkeypatch):
    monkeypatch.setattr(cues, "MOST_CUES", 3)
    assert "3 buttons at most" not in beside_the_stage(cast, write(cast, "- 1d6 1d6 1d6"))
    assert "3 buttons at most" in beside_the_stage(cast, write(cast, "- 1d6 1d6 1d6 1d6"))
