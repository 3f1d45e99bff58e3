from random import Random

import pytest
from pydantic import TypeAdapter, ValidationError

from rules.dice.rolling import Formula, roll_formula
from rules.dice.source import Dice, EnteredDice

FORMULA = TypeAdapter(Formula)


@pytest.mark.parametrize(
    ("typed", "stored", "faces", "total"),
    [
        ("(1d6+2)*2", "(1d6+2)*2", [3], 10),
        ("２ｄ６－１", "2d6-1", [3, 4], 6),
        (".r 3d20m", "3d20m", [1, 9, 20], 9),
        ("2 d6 + 1", "2 d6 + 1", [3, 4], 8),
        ("1d66", "1d66", [60], 60),
        ("2d6kh", "2d6kh", [3, 4], 4),
        ("5", "5", [], 5),
    ],
)
def test_a_stored_formula_keeps_its_text_and_its_meaning(typed, stored, faces, total):
    assert FORMULA.validate_python(typed) == stored
    assert roll_formula(stored, EnteredDice(faces, Dice(Random(0)))).total == total


@pytest.mark.parametrize(
    "typed",
    [
        "2d6!",
        "2D",
        "1d(1d6-1)",
        "2d6kh(1d6-3)",
        "1d6+力量",
        "8a10",
        ".ww 8",
        "5B10",
        "choice[1,2]",
        ".rh 1d6",
        "3#1d6",
        "1d6 fire",
        "101d6",
    ],
)
def test_a_formula_that_could_fail_or_is_more_than_a_number_is_refused(typed):
    with pytest.raises(ValidationError, match="bad_formula"):
        FORMULA.validate_python(typed)
