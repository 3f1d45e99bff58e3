"""Reads a number as people write it on a sheet: alone, with a remark in brackets, or with its working."""

import re
from dataclasses import dataclass

from rules.core.base import half_width

LONGEST_WORKING = 200

# 14, -3, 1,200 and 14.0
NUMBER = re.compile(r"([+-]? ?(?:\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2}))(?:[.,]0{1,2})?")
# 1.2E+3
SCIENTIFIC = re.compile(r"[+-]?\d(?:\.\d{1,15})?[eE]\+?0?\d")
# 內在(3)
NAMED_PART = r"[^\W\d_]+ ?\( ?[+-]?\d{1,6} ?\)"
# 內在(3), 3 and 3(內在)
TERM = rf"(?:{NAMED_PART}|\d{{1,6}}(?: ?\([^\W\d_]+\))?)"
# 內在(3)+完美(1)=4 and 基礎(3)傳奇(0)
SUM = re.compile(rf"(?P<terms>{TERM}(?: ?[+-] ?{TERM})*)(?: ?= ?(?P<total>-?\d{{1,6}}))?(?: ?{NAMED_PART})*")
# 3(步槍, 手槍)
REMARKED = re.compile(r"(?P<value>[+-]?\d{1,9}) ?[(\[【](?P<remark>.+)[)\]】]")
LISTED_ITEM = re.compile(r"[^,、;/ ][^,、;/]*")
ONLY_A_NAME = re.compile(r"[^\W\d_][^()+=]*$")


@dataclass(frozen=True)
class Figure:
    """A figure is a number that was read from a text, with whatever was written beside it."""

    value: int
    remarks: tuple[str, ...] = ()
    """These are the names in brackets after the number."""
    says_more: bool = False
    """The text holds something besides the value, which would be lost if only the value were kept."""


def read_number(text: str) -> int | None:
    """Returns the whole number that the text holds, or None if it holds anything else."""
    if len(text) > LONGEST_WORKING:
        return None
    # A spreadsheet puts an apostrophe before a number that is stored as text.
    text = half_width(text).lstrip("'")
    if SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    match = NUMBER.fullmatch(text)
    if match is None:
        return None
    return int(re.sub("[, ]", "", match[1]))


def read_figure(text: str) -> Figure | None:
    """Reads a text such as `3`, `2（攀爬）`, `基礎（3）傳奇（0）` or `內在(3)+完美(1)=4`. Returns None for others."""
    if len(text) > LONGEST_WORKING:
        return None
    number = read_number(text)
    if number is not None:
        return Figure(number)
    text = " ".join(half_width(text).split())
    return _read_remarked(text) or _read_working(text)


def _read_remarked(text: str) -> Figure | None:
    """Reads a number with a remark in brackets after it."""
    match = REMARKED.fullmatch(text)
    if match is None:
        return None
    value = int(match["value"])
    items = LISTED_ITEM.findall(match["remark"])
    if all(ONLY_A_NAME.match(item) for item in items):
        names = tuple(item.strip() for item in items)
        return Figure(value, names, says_more=True)
    # "3(內在)+1(完美)" also starts with a number and ends with a bracket, but it is a sum.
    if SUM.fullmatch(text):
        return None
    return Figure(value, says_more=True)


def _read_working(text: str) -> Figure | None:
    """Reads a sum. If the text gives a total, that total is believed."""
    match = SUM.fullmatch(text)
    # A bare "3-5" is more likely a range or a date than a subtraction.
    if match is None or re.fullmatch(r"[\d -]+", text):
        return None
    if match["total"]:
        return Figure(int(match["total"]), says_more=True)
    return Figure(_add_up(match["terms"]), says_more=True)


def _add_up(terms: str) -> int:
    """Returns the value of terms such as `內在(3)+1-2(傷)`."""
    total = 0
    for sign, term in re.findall(rf"([+-]?) ?({TERM})", terms):
        value = int(re.findall(r"[+-]?\d+", term)[0])
        if sign == "-":
            total -= value
        else:
            total += value
    return total
