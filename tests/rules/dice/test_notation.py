from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.notation import is_roll, parse
from rules.dice.rolling import roll
from rules.dice.source import Dice, EnteredDice
from rules.errors import InvalidError
from tests.rules.table import refused

SHEET = {"agi": 14, "敏捷加成": 4}


def rolled(text, faces):
    dice = EnteredDice(faces, Dice(Random(0)))
    results = roll(parse(text), dice, SHEET)
    dice.check_all_used()
    return results


@pytest.mark.parametrize(
    ("text", "faces", "total", "success"),
    [
        ("2d6+3", [1, 6], 10, None),
        ("d100", [100], 100, None),
        ("D%", [7], 7, None),
        ("(1d6+2)*2", [3], 10, None),
        ("7/2", [], 3, None),
        ("-7/2", [], -3, None),
        ("2+3*4-1", [], 13, None),
        ("1d100<=45", [45], 45, True),
        ("1d100<=15*3", [46], 46, False),
        ("3d20m", [20, 3, 9], 9, None),
        ("3D20M + 4 >= 11", [7, 7, 19], 11, True),
        ("３ｄ２０ｍ＋２　攻擊", [20, 3, 9], 11, None),
        ("4d6kh3", [1, 2, 3, 6], 11, None),
        ("4d6kl", [4, 2, 3, 6], 2, None),
        ("3d20dh1dl1", [1, 20, 7], 7, None),
        ("5d6kh4kl2", [1, 2, 3, 4, 5], 5, None),
        (".r 1d6", [2], 2, None),
        (".rd20", [2], 2, None),
        ("/r 1d6", [2], 2, None),
        (".rr 3d20dh1dl1+4", [7, 7, 7], 11, None),
        ("3d20m+{AGI}", [1, 2, 3], 16, None),
        ("3d20m+｛敏捷加成｝", [1, 2, 3], 6, None),
        ("3a10", [10, 8, 7, 10, 2], 3, None),
        (".ww 2a9", [9, 1, 8], 2, None),
        (".ww 2", [9, 1], 1, None),
        (".3wd10", [10, 8, 7, 1], 2, None),
        ("2a10+2", [8, 1], 3, None),
        ("(1+2)R10[10]>=8", [10, 8, 7, 9], 3, None),
        ("2R10[10]>=8+2", [9, 8], 0, None),
        ("2R10>=8", [8, 1, 9, 2], 2, None),
        ("3B10>=8", [10, 8, 7], 2, None),
        ("3B20>=11-(2)", [9, 8, 20], 2, None),
        (".ww 4+2", [8, 1, 1, 1], 3, None),
        (".ww 3 a9", [9, 1, 1, 8], 2, None),
        (".ww 2 a9 +1", [9, 1, 8], 3, None),
        (".ww (1+1)a9", [9, 1, 8], 2, None),
        (".ww 敏捷加成", [8, 8, 1, 1], 2, None),
        (".ww 2a6k5m6", [6, 4, 5], 2, None),
        (".ww 2d6", [3, 4], 7, None),
        (".w2", [10, 1, 8], 2, None),
        (".2wod10", [10, 1, 8], 2, None),
        (".2wd8-1+2", [8, 1, 1], 2, None),
        ("3R10>=8@10", [8, 1, 1], 1, None),
        ("2R6[<=1]>=5", [1, 5, 6], 2, None),
        ("1R4+1R6>=4", [4, 6, 1, 2], 2, None),
        ("2B6+1B8>4", [5, 4, 8], 2, None),
        ("2U6[6]+1>=9", [6, 2, 5], 1, None),
        ("D66", [5, 2], 52, None),
        ("D66A", [5, 2], 25, None),
        ("D66D", [2, 5], 52, None),
        ("2D66+1", [1, 2, 3, 4], 47, None),
        ("1d(66)", [60], 60, None),
        ("2D+1", [3, 4], 8, None),
        ("2d6!", [6, 2, 6, 3], 17, None),
        ("2d6k1", [2, 5], 5, None),
        ("2d6q1", [2, 5], 2, None),
        ("3d6max", [2, 5, 1], 5, None),
        ("3d6min", [2, 5, 1], 1, None),
        ("(1+2)d(2*3)kh(1+1)", [2, 5, 1], 7, None),
        ("d20优势", [4, 17], 17, None),
        ("d20劣勢+1", [4, 17], 5, None),
        ("1d6/2U", [5], 3, None),
        ("1d6/3R", [4], 1, None),
        ("1d6/2R", [3], 2, None),
        ("-1d6/2R", [3], -2, None),
        ("-1d6/2F", [3], -2, None),
        ("1d20≧11", [11], 11, True),
        ("1d20≦11", [12], 12, False),
        ("1d20≥11", [10], 10, False),
        ("1d20≤11", [11], 11, True),
        ("1d20>=?", [11], 11, None),
        ("2d6–1", [3, 3], 5, None),
        ("2d6﹢1。", [3, 3], 7, None),
        ("1d6\u200b+2", [3], 5, None),
        ("C(10-4)", [], 6, None),
        ("1d6+敏捷加成", [1], 5, None),
        ("1d6+agi 跳", [1], 15, None),
    ],
)
def test_a_notation_gives_its_total(text, faces, total, success):
    assert [(each.total, each.success) for each in rolled(text, faces)] == [(total, success)]


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ("2d6 damage", "damage"),
        ("3d20m+2攻擊！", "攻擊！"),
        ("1d20 2nd try", "2nd try"),
        ("2d6+3 a10", "a10"),
        ("1d20+2 D4出口", "D4出口"),
        ("2d6。", ""),
        ("2d6，攻擊", "攻擊"),
        (".ww 8 again", "again"),
        ("choice[a,b] 走哪？", "走哪？"),
    ],
)
def test_what_follows_the_expression_is_its_comment_as_typed(text, comment):
    assert parse(text).comment == comment


@pytest.mark.parametrize(
    "text", ["S1d6", "s 1d6", ".r S1d6", "/roll S1d6", "x2 S1d6", "Ｓ１ｄ６", "sx2 1d6", "Schoice[a,b]"]
)
def test_s_makes_a_roll_secret(text):
    assert parse(text).secret


@pytest.mark.parametrize("text", ["1d6", ".r 1d6", "!r 1d6", ".r strength+1d6", ".ww 3", "D66S"])
def test_other_rolls_are_open(text):
    assert not parse(text).secret


@pytest.mark.parametrize("opening", ["x3 ", "3#", ".r 3#", ".r3#", ".3 ", "rep3 ", "repeat3 ", "dr .3 "])
def test_a_repeat_rolls_anew_each_time(opening):
    assert [result.total for result in rolled(f"{opening}1d6+1", [1, 2, 6])] == [2, 3, 7]


@pytest.mark.parametrize(
    ("text", "faces", "picked"),
    [
        ("choice[北路,南路]", [2], ("南路",)),
        ("ｃｈｏｉｃｅ［Ａ路，Ｂ路］", [1], ("Ａ路",)),
        ("choice【北路、南路】", [1], ("北路",)),
        ("choice(the inn, the road)", [2], ("the road",)),
        ("choice 北路 南路", [2], ("南路",)),
        ("choice2[a,b,c]", [1, 1], ("a", "b")),
        ("choice[B-E]", [4], ("E",)),
        ("choice[8-11]", [3], ("10",)),
    ],
)
def test_a_choice_picks_options_as_they_were_typed(text, faces, picked):
    assert rolled(text, faces)[0].picked == picked


def test_a_tally_counts_each_face_and_can_list_those_that_never_came():
    assert rolled("3TY4", [4, 1, 4])[0].counts == {1: 1, 4: 2}
    assert rolled("3TZ4", [4, 1, 4])[0].counts == {1: 1, 2: 0, 3: 0, 4: 2}


def test_open_ended_dice_give_the_highest_and_the_sum():
    (result,) = rolled("2U6[6]+1", [6, 2, 5])
    assert (result.highest, result.total) == (9, 14)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1001d6", "too_many_dice"),
        ("x11 100d6", "too_many_dice"),
        ("999a2", "too_many_dice"),
        ("1d1001", "too_many_sides"),
        ("1d0", "too_many_sides"),
        ("1+" * 250 + "1", "roll_too_long"),
        ("(" * 21 + "1" + ")" * 21, "too_many_brackets"),
        ("x101 1d6", "too_many_repeats"),
        ("1d6/0", "division_by_zero"),
        ("4d20m", "even_median"),
        ("3a1", "endless_roll"),
        ("(0-2)d6", "negative_dice"),
        ("9" * 400, "number_too_large"),
        ("1d6+{STR}", "unknown_label"),
        ("2d6+", "bad_roll"),
        ("2d6kx", "bad_roll"),
        ("1.5*2", "bad_roll"),
        ("(1d6", "bad_roll"),
        ("1d6>2>1", "bad_roll"),
        ("1d1!", "endless_roll"),
        ("2R6<=6", "endless_roll"),
        ("2U6[1]", "endless_roll"),
        ("999999999D66", "too_many_dice"),
        ("x2 3#1d6", "repeated_repeat"),
        (".rh", "dice_not_named"),
        (".rh 心理學", "dice_not_named"),
        (".r 2d", "dice_not_named"),
        (".ra 偵查", "foreign_command"),
        ("CC<=50", "foreign_command"),
        (".ww agi+敏捷加成", "pool_needs_brackets"),
        ("5B10+2", "bad_batch"),
        ("2R6", "bad_batch"),
        ("2B6+2R6>=4", "bad_batch"),
        ("2R6[6]>=4@5", "bad_batch"),
        ("2TY21", "bad_tally"),
        ("choice[a]", "bad_choice"),
        ("choice3[a,b]", "bad_choice"),
        ("choice[1-999999999]", "bad_choice"),
    ],
)
def test_a_bad_roll_is_refused_by_name(text, code):
    with refused(code):
        roll(parse(text), Dice(Random(0)), SHEET)


@pytest.mark.parametrize("text", ["1000d1000", "(" * 20 + "1" + ")" * 20, "x100 1d6", "1+" * 249 + "10"])
def test_a_roll_right_at_a_limit_is_rolled(text):
    assert roll(parse(text), Dice(Random(0)))[0].total > 0


@pytest.mark.parametrize(
    ("faces", "code"), [([1], "too_few_faces"), ([1, 2, 3], "too_many_faces"), ([1, 7], "impossible_face")]
)
def test_real_dice_must_fit_the_roll(faces, code):
    with refused(code):
        rolled("2d6", faces)


@pytest.mark.parametrize("text", ["2d6", "7/2", "S3d20m+", ".r oops", "8a10 開槍", "x3 1d6"])
def test_chat_takes_these_for_dice_even_when_mistyped(text):
    assert is_roll(text)


@pytest.mark.parametrize(
    "text", ["3 goblins", "so d6 or d8?", "dinner?", "42", "2026-12-25", "1-2 of them", ".rest", "天快亮了"]
)
def test_chat_takes_these_for_talk(text):
    assert not is_roll(text)


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [
                *"0123456789dmakhlrbxs+-*/()<>=[]{}. %",
                "wd",
                ".ww",
                "d6",
                "{AGI}",
                "攻",
                *"#@!?,uqc",
                "d66",
                "choice",
                "优势",
                "ty",
            ]
        ),
        max_size=12,
    )
)
def test_any_line_is_rolled_or_refused_cleanly(pieces):
    with suppress(InvalidError):
        assert roll(parse("".join(pieces)), Dice(Random(0)), SHEET)


def test_a_bots_bare_pool_can_be_compared():
    (rolled,) = roll(parse(".ww 2>=2"), EnteredDice([8, 9], Dice(Random(0))))
    assert (rolled.total, rolled.success) == (2, True)
