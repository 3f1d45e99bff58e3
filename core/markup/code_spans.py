"""Finds the code in a text, so that a mark which is only quoted there does not end a secret.

The Markdown parser cannot do this: it gives no positions within a line, and it would have to read the rest of the page
again for every passage.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A fence may stand in a quote or a list item.
FENCE = r"^(?P<margin>[ \t>]*+(?:(?:[-+*]|[0-9]{1,9}[.)])[ \t]++)?)(?P<fence>`{3,}+(?![^\n`]*`)|~{3,}+)"
BACKTICKS = r"(?<![`\\])(?P<ticks>`++)"
PARAGRAPH_END = re.compile(r"\n[ \t>]*+(?:\n|```|~~~)")
INDENTED_BLOCK = re.compile(r"(?:(?:    | {0,3}\t)[^\n]*(?:\n+|\Z))+")


class Span(NamedTuple):
    start: int
    end: int


def end_of_fence(text: str, opening: re.Match[str]) -> int | None:
    """Returns where the block that a `FENCE` begins is closed, or None if it never is."""
    fence = opening["fence"]
    # A fence that is indented four columns further is part of the code.
    widest_margin = len(opening["margin"]) + 3
    closing = re.compile(rf"\n[ \t>]{{0,{widest_margin}}}{fence[0]}{{{len(fence)},}}+[ \t]*+$", re.MULTILINE)
    found = closing.search(text, opening.end())
    return found.end() if found else None


def end_of_backticks(text: str, opening: re.Match[str]) -> int | None:
    """Returns where the code that some `BACKTICKS` begin is closed, or None if its paragraph ends first."""
    closing = re.compile(rf"(?P<ticks>(?<!`){opening['ticks']}(?!`))|{PARAGRAPH_END.pattern}")
    found = closing.search(text, opening.end())
    return found.end() if found and found["ticks"] else None


def end_of_code(text: str, opening: re.Match[str]) -> int | None:
    """Returns where the code that a `FENCE` or some `BACKTICKS` begin is closed, or None if it is not."""
    if opening["fence"]:
        return end_of_fence(text, opening)
    return end_of_backticks(text, opening)


def certain_code(text: str) -> Iterator[Span]:
    """Yields what is code beyond doubt: closed fences, and backticks that are closed on their own line."""
    openings = re.compile(f"{FENCE}|{BACKTICKS}", re.MULTILINE)
    place = 0
    while opening := openings.search(text, place):
        end = end_of_code(text, opening)
        if end is None and opening["fence"]:
            return
        place = opening.end()
        if end is not None and (opening["fence"] or "\n" not in text[place:end]):
            yield Span(opening.start(), end)
            place = end
