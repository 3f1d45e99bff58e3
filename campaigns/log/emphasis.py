"""All the markup that talk has: `*this*`, `**this**` and `***this***`, within one line."""

import re
from collections.abc import Callable

MARKED = re.compile(r"(?<![*A-Za-z0-9])(\*{1,3})([^*\s](?:[^*\n]*[^*\s])?)\1(?![*A-Za-z0-9])")
"""Not beside a letter or a digit, so that `2*3*4` stays a sum."""

Styles = dict[int, str]
"""By the number of stars."""
HTML: Styles = {1: "<em>{}</em>", 2: "<strong>{}</strong>", 3: "<strong><em>{}</em></strong>"}
MARKDOWN: Styles = {1: "*{}*", 2: "**{}**", 3: "***{}***"}
BBCODE: Styles = {1: "[i]{}[/i]", 2: "[b]{}[/b]", 3: "[b][i]{}[/i][/b]"}


def styled(text: str, styles: Styles, inert: Callable[[str], str]) -> str:
    parts, place = [], 0
    for found in MARKED.finditer(text):
        parts += [inert(text[place : found.start()]), styles[len(found[1])].format(inert(found[2]))]
        place = found.end()
    return "".join([*parts, inert(text[place:])])
