"""Finds the code in a Markdown text, so that a mark which is only quoted in code does not end a secret.

The Markdown parser cannot do this job. It gives no positions within a line, and it would have to read the rest of the
page again for every secret.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The start of a fenced block. It may stand in a quote or a list item, whose marks are its margin.
FENCE = r"^(?P<margin>[ \t>]*+(?:(?:[-+*]|[0-9]{1,9}[.)])[ \t]++)?)(?P<fence>`{3,}+(?![^\n`]*`)|~{3,}+)"
# The start of inline code.
BACKTICKS = r"(?<![`\\])(?P<ticks>`++)"
CODE_START = re.compile(f"{FENCE}|{BACKTICKS}", re.MULTILINE)
PARAGRAPH_END = re.compile(r"\n[ \t>]*+(?:\n|```|~~~)")
INDENTED_BLOCK = re.compile(r"(?:(?:    | {0,3}\t)[^\n]*(?:\n+|\Z))+")


class Span(NamedTuple):
    """A span is the part of a text from `start` up to `end`."""

    start: int
    end: int


def _end_of_fence(text: str, opening: re.Match[str]) -> int | None:
    """Returns the position after the fence that closes a fenced block, or None if the block is never closed."""
    fence = opening["fence"]
    # A fence that is indented four columns further is part of the code.
    widest_margin = len(opening["margin"]) + 3
    # The closing fence is made of the same character, and is at least as long.
    pattern = re.compile(rf"\n[ \t>]{{0,{widest_margin}}}{fence[0]}{{{len(fence)},}}+[ \t]*+$", re.MULTILINE)
    closing = pattern.search(text, opening.end())
    if closing is None:
        return None
    return closing.end()


def _end_of_backticks(text: str, opening: re.Match[str]) -> int | None:
    """Returns the position after the backticks that close inline code, or None if its paragraph ends first."""
    pattern = re.compile(rf"(?P<ticks>(?<!`){opening['ticks']}(?!`))|{PARAGRAPH_END.pattern}")
    closing = pattern.search(text, opening.end())
    if closing is None or not closing["ticks"]:
        return None
    return closing.end()


def end_of_code(text: str, opening: re.Match[str]) -> int | None:
    """Returns the end of the code that a match of `FENCE` or `BACKTICKS` opens, or None if it is not closed."""
    if opening["fence"]:
        return _end_of_fence(text, opening)
    return _end_of_backticks(text, opening)


def certain_code(text: str) -> Iterator[Span]:
    """Yields what is code beyond doubt: closed fences, and backticks that are closed on their own line."""
    position = 0
    while True:
        opening = CODE_START.search(text, position)
        if opening is None:
            return
        position = opening.end()

        end = end_of_code(text, opening)
        if end is None:
            if opening["fence"]:
                # Nothing is certain after a fence that is left open.
                return
            continue
        if opening["fence"] or "\n" not in text[position:end]:
            yield Span(opening.start(), end)
            position = end


def with_fences_blanked(text: str) -> str:
    """Returns a text of the same length, with spaces in place of its fenced blocks."""
    characters = list(text)
    for start, end in certain_code(text):
        if "\n" in text[start:end]:
            characters[start:end] = " " * (end - start)
    return "".join(characters)
