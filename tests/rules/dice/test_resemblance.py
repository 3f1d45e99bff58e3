from random import Random

import pytest

from rules.dice.notation import is_roll, parse
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.errors import InvalidError

SHEET = {"力量": 3, "str": 3}

NOT_UNDERSTOOD = """
    2d6!! | 2d6!>5 | 2d6r1 | 2d6x | 4dF | 2d6cs>4 | 2d6min2 | 2d6[fire] | 2d6^2 | 2d6+1.5 | 1d20,1d6 | 2d6#3
    4d6 kh3 | d20 优势 | d20+3优势 | 2d20优势 | d20 adv | 2d6 x2 | 2d6 x 2 | 2d6加3 | 2d6—1 | 2d6+敏捷 | 3D66kh1
    2 d6 | 2d 6 | d 20 | 8 a10 | 5 3d6 | .r 3 times 1d6 | 8a10 a9 | .ww 8+2 a9 | .ww 8 A4出口 | .r 3c4
    .rd | .rah 偵查 | .st 力量50 | .dx 3c4 | cc 50 | ddr cc 50 | ddr 偵查 | dr spot 1d100 | dddr 2d6 | . rh d20
    /w gm 1d20 | /br 1d20 | choice[a,b | choice{a,b} | C(1+ | rep2 this
"""
TALK = """
    3D glasses | 3D列印 | 2D or 3D? | 2D/3D | D&D | R2D2 | B2 floor | 2B鉛筆 | 3A大作 | 1A2B | 3 A4 紙 | 3days | 221b
    C4 | C4炸藥 | c(´ω`) | cc me | S級 | SD卡 | s1 was good | Dr Who | DDR4 記憶體 | DDR 4 | ddr is fun
    x2 傷害 | repeat that | .5 秒 | 1# 選手 | 。。。 | .right | .www | .w. | .stop | /shrug | !ready | :D
    2026/12/25 | 2026/12 | 12/25 | 3/4 | 50/50 | 0912-345-678 | +886 912345678 | +1 | 1. 先攻 | 100% | (笑)
    choice is yours | choices | 傷害+1d6 | damage+1d6 | 力量不夠 | 力量+2 | 力量 2d6 就夠了 | 你擲 1d6 看看
    d6的短棍也夠用了 | 2d6是什麼意思 | 2d6 是什麼意思 | １Ｄ８＋２太低了吧 | 1d4也太少
    2d6要怎麼擲 | 1d6還是1d8 | d20 is cursed
"""


def lines(table):
    return [line.strip() for line in table.strip().replace("\n", "|").split("|")]


@pytest.mark.parametrize("text", lines(NOT_UNDERSTOOD))
def test_dice_that_are_not_understood_are_neither_said_nor_rolled(text):
    assert is_roll(text, SHEET)
    with pytest.raises(InvalidError):
        roll(parse(text), Dice(Random(0)), SHEET)


@pytest.mark.parametrize("text", lines(TALK))
def test_ordinary_talk_stays_talk(text):
    assert not is_roll(text, SHEET)


@pytest.mark.parametrize("text", ["力量+1d6", "力量d6", "力量a10 推門", "力量B10>=8", "STR+1d6", "力量+力量+1d6"])
def test_a_line_that_starts_with_a_name_is_dice_only_if_the_sheet_has_it(text):
    assert is_roll(text, SHEET)
    assert not is_roll(text)


@pytest.mark.parametrize(
    "text",
    [
        "2d6攻擊",
        "2d6攻擊哥布林的頭",
        "1d8太刀",
        "1d20跟蹤",
        "1d100 是否發現",
        "1d20 有人在嗎",
        "S2d6是陷阱",
        "1d6 island",
    ],
)
def test_dice_with_a_reason_after_them_are_rolled(text):
    assert is_roll(text)
    assert parse(text).comment
