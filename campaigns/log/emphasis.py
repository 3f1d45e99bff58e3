"""Converts the only markup that a chat line has: `*this*`, `**this**` and `***this***`, within one line."""

import re
from collections.abc import Callable

# The stars may not touch a letter or a digit on their outer side, so that `2*3*4` stays a sum.
EMPHASISED = re.compile(
    r"(?<![*A-Za-z0-9])(?P<stars>\*{1,3})(?P<words>[^*\s](?:[^*\n]*[^*\s])?)(?P=stars)(?![*A-Za-z0-9])"
)

Styles = dict[int, str]
"""These give the format string of an emphasis, by its number of stars."""
HTML: Styles = {1: "<em>{}</em>", 2: "<strong>{}</strong>", 3: "<strong><em>{}</em></strong>"}
MARKDOWN: Styles = {1: "*{}*", 2: "**{}**", 3: "***{}***"}
BBCODE: Styles = {1: "[i]{}[/i]", 2: "[b]{}[/b]", 3: "[b][i]{}[/i][/b]"}


def styled(text: str, styles: Styles, escape: Callable[[str], str]) -> str:
    """Returns a text with each emphasis written in the given styles. All of its words are passed through `escape`."""
    pieces = []
    position = 0
    for match in EMPHASISED.finditer(text):
        pieces.append(escape(text[position : match.start()]))
        style = styles[len(match["stars"])]
        pieces.append(style.format(escape(match["words"])))
        position = match.end()
    pieces.append(escape(text[position:]))
    return "".join(pieces)


def without_stars(text: str) -> str:
    """Returns a text without the stars that mark emphasis."""
    return EMPHASISED.sub(r"\g<words>", text)
