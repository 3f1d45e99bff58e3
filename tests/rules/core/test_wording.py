"""Checks and rollable tables, as people word them."""

from math import inf

import pytest

from rules.core.stage.headers import dice_in
from rules.core.stage.tables import ranges_in
from rules.registry import GAMES


@pytest.mark.parametrize(
    ("system", "typed", "terms"),
    [
        ("alpha", "Instinct check 5 a Sound", {"stat": "INS", "difficulty": 5, "why": "a Sound"}),
        ("alpha", "本能判定　難度５", {"stat": "INS", "difficulty": 5, "why": ""}),
        ("alpha", "ins", {"stat": "INS", "difficulty": 4}),
        ("alpha", "本能 2d6", {"stat": "INS", "difficulty": 4, "why": "2d6"}),
        ("infinity", "感知＋調查 DC2", {"attribute": "perception", "skill": "investigation", "dc": 2}),
        ("infinity", "感知+调查", {"attribute": "perception", "skill": "investigation", "dc": 1}),
        ("arcana", "Investigation check 10, 7", {"skill": "investigation", "values": (10, 7)}),
    ],
)
def test_a_check_is_read_in_any_language(system, typed, terms):
    game = GAMES[system]
    assert dict(game.checks.read(typed, game.starter_ruleset)).items() >= terms.items()


@pytest.mark.parametrize("typed", ["", "inside 5", "check 5", "INS PHY 5", "INS 5 6"])
def test_words_that_name_no_one_check(typed):
    assert GAMES["alpha"].checks.read(typed, GAMES["alpha"].starter_ruleset) is None


@pytest.mark.parametrize(
    ("cell", "ranges"),
    [
        *((typed, ((3, 5),)) for typed in ("3-5", "3 – 5", "３～５", "3至5", "03-05")),
        ("96-00", ((96, 100),)),
        ("-2--1", ((-2, -1),)),
        ("11+", ((11, inf),)),
        ("2以下", ((-inf, 2),)),
        ("1、3", ((1, 1), (3, 3))),
        ("3 wolves", ()),
        ("", ()),
    ],
)
def test_ranges(cell, ranges):
    assert ranges_in(cell) == ranges


@pytest.mark.parametrize(
    ("header", "dice"), [("d6", "d6"), ("擲 ２Ｄ６＋１", "2D6+1"), ("Roll d%", "d%"), ("ID3", None), ("Day", None)]
)
def test_the_dice_of_a_header(header, dice):
    assert dice_in(header) == dice
