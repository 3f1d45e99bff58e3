"""Reads the numbers in a line's value, and checks that none was missed."""

import re
from collections import Counter
from typing import Any

from rules.games.infinity.paste.glossary import ATTRIBUTE_AND_SKILL_NAMES

NUMERALS = {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "十": 10}
# A number in digits, or a single Chinese numeral: `12`, `三`.
COUNT = rf"(?P<count>\d{{1,3}}(?!\d)|[{''.join(NUMERALS)}])"
# A whole number of up to three digits, perhaps with a space on either side: ` 30`.
SMALL_NUMBER = r" ?(?<!\d)(\d{1,3})(?!\d) ?"
# `1500`. The limit keeps `int` from meeting an endless row of digits.
DIGITS = re.compile(r"[0-9]{1,20}")
# The comma of `1,500`.
THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3})")
# A sign of arithmetic, or dice: `2+1`, `50%`, `1d6`, `2x`.
ARITHMETIC = re.compile(r"[+*×%]|\d ?[dDxX]")
# `无。`, `立即` or `-`.
NOTHING = re.compile(
    r"""
    (?: 无 | 没有 | 不需要 | 不可     # none
      | 立即 | 即时 | 瞬间 | 瞬发     # at once
      | 自身 | 自己 | 个人            # oneself
      | [-—/0]
    )
    [。 ]*
    """,
    re.VERBOSE,
)


class NumberPattern:
    """The ways in which one number may be written. Each is a regular expression in which `#` stands for the number.

    For example, `NumberPattern("高速:?#", "#点?高速")` finds the 5 in `高速5` and in `5点高速`.
    """

    def __init__(self, *forms: str) -> None:
        self.patterns = [form.replace("#", SMALL_NUMBER) for form in forms]

    def find(self, text: str) -> int | None:
        """Returns the number of the first form that is found in the text, or None if none is."""
        for pattern in self.patterns:
            match = re.search(pattern, text)
            if match:
                return int(match[1])
        return None


def parse_count(count: str) -> int:
    """Returns the value of digits, or of a single Chinese numeral."""
    if count in NUMERALS:
        return NUMERALS[count]
    return int(count)


def has_digit(text: str) -> bool:
    return any(character.isdecimal() for character in text)


def says_nothing(value: str) -> bool:
    """Returns whether a line's value only says that there is nothing to say, as that of `能量:无` does."""
    return bool(NOTHING.fullmatch(value.strip()))


def has_no_other_numbers(text: str, *numbers_read: int | None) -> bool:
    """Returns whether every number in a text is among those that were read from it. Signs are ignored.

    A number that is written twice must have been read twice.
    """
    text = THOUSANDS_COMMA.sub("", text)
    written = Counter(int(digits) for digits in DIGITS.findall(text))
    read = Counter(abs(number) for number in numbers_read if number is not None)
    return written <= read


def is_a_formula(text: str) -> bool:
    """Returns whether an amount has to be worked out, from arithmetic, dice, an attribute or a skill."""
    return bool(ARITHMETIC.search(text) or ATTRIBUTE_AND_SKILL_NAMES.find_first(text))


def omit_missing(**fields: object) -> dict[str, Any]:
    """Returns the keyword arguments that are not None, so that a model keeps its defaults for the others."""
    return {name: value for name, value in fields.items() if value is not None}
