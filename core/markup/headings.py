"""Finds the headings of a Markdown text, for links such as `[[Note#Heading]]`."""

import re

from core.markup import code_spans, links

HEADING = re.compile(r"^(?P<marks>#{1,6})[ \t]+(?P<words>[^\n]*)", re.MULTILINE)


def anchor(heading: str) -> str:
    """Returns the id that a heading has in a page. As in Obsidian, its case and its punctuation do not count."""
    words = re.findall(r"[^\W_]+", links.as_labels(heading).casefold())
    return "-".join(["heading", *words])


def _headings(text: str) -> list[re.Match[str]]:
    prose = code_spans.with_fences_blanked(text)
    return list(HEADING.finditer(prose))


def anchors(text: str) -> set[str]:
    return {anchor(heading["words"]) for heading in _headings(text)}


def part_under(text: str, wanted: str, skipping: list[range]) -> str:
    """Returns a heading with its text, up to the next heading of its rank, or nothing if there is no such heading."""
    wanted_anchor = anchor(wanted)
    first = None
    for heading in _headings(text):
        if any(heading.start() in positions for positions in skipping):
            continue
        if first and len(heading["marks"]) <= len(first["marks"]):
            return text[first.start() : heading.start()]
        if first is None and anchor(heading["words"]) == wanted_anchor:
            first = heading
    return text[first.start() :] if first else ""
