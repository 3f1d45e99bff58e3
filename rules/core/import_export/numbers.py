"""A number as people write it on a sheet: alone, with a remark in brackets, or with its working."""

import re
from dataclasses import dataclass

from rules.core.base import half_width

NUMBER = re.compile(r"([+-]? ?(?:\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2}))(?:[.,]0{1,2})?")
SCIENTIFIC = re.compile(r"[+-]?\d(?:\.\d{1,15})?[eE]\+?0?\d")
LONGEST_WORKING = 200
NAMED_PART = r"[^\W\d_]+ ?\( ?[+-]?\d{1,6} ?\)"
TERM = rf"(?:{NAMED_PART}|\d{{1,6}}(?: ?\([^\W\d_]+\))?)"
SUM = re.compile(rf"(?P<terms>{TERM}(?: ?[+-] ?{TERM})*)(?: ?= ?(?P<total>-?\d{{1,6}}))?(?: ?{NAMED_PART})*")
REMARKED = re.compile(r"([+-]?\d{1,9}) ?[(\[【](.+)[)\]】]")


@dataclass(frozen=True)
class Figure:
    value: int
    remarks: tuple[str, ...] = ()
    """The names in brackets after it."""
    says_more: bool = False
    """The text holds something that the value does not."""


def number(text: str) -> int | None:
    if len(text) > LONGEST_WORKING:
        return None
    text = half_width(text).lstrip("'")
    if SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    found = NUMBER.fullmatch(text)
    return int(re.sub("[, ]", "", found[1])) if found else None


def _added_up(terms: str) -> int:
    total = 0
    for sign, term in re.findall(rf"([+-]?) ?({TERM})", terms):
        value = int(re.findall(r"[+-]?\d+", term)[0])
        total += -value if sign == "-" else value
    return total


def figure(text: str) -> Figure | None:
    """Reads `3`, `2（攀爬）`, `基礎（3）傳奇（0）` and `內在(3)+完美(1)=4`."""
    if len(text) > LONGEST_WORKING:
        return None
    plain = number(text)
    if plain is not None:
        return Figure(plain)
    text = " ".join(half_width(text).split())
    if remarked := REMARKED.fullmatch(text):
        names = re.findall(r"[^,、;/ ][^,、;/]*", remarked[2])
        if all(re.match(r"[^\W\d_][^()+=]*$", name) for name in names):
            return Figure(int(remarked[1]), tuple(name.strip() for name in names), says_more=True)
        if not SUM.fullmatch(text):
            return Figure(int(remarked[1]), says_more=True)
    working = SUM.fullmatch(text)
    # A bare `3-5` is more likely a range or a date than a subtraction.
    if working is None or re.fullmatch(r"[\d -]+", text):
        return None
    return Figure(int(working["total"]) if working["total"] else _added_up(working["terms"]), says_more=True)
