"""Chooses the text that `![[Note]]` shows within another page.

Only an embed that has a line to itself shows any text. Any other is a link, as are an embed within an embedded text
and those that would make a page too long.
"""

import re

from core.markup import front_matter, headings, links, secret_marks
from rules.core.base import LONGEST_PROSE

EMBED_LINE = re.compile(rf"^[ \t>]*+!{links.LINK.pattern}[ \t]*+$", re.MULTILINE | re.VERBOSE)
MOST_EMBEDS = 30


def embedded_titles(body: str) -> list[str]:
    """Returns the folded titles of a text's first embeds, in order and each once."""
    titles = dict.fromkeys(links.fold_title(embed["title"]) for embed in EMBED_LINE.finditer(body))
    return list(titles)[:MOST_EMBEDS]


def part_to_embed(text: str, heading: str) -> str:
    """Returns a page's text without its properties, or the part under one heading, which is empty if there is none."""
    _, text = front_matter.take_properties(text)
    if not heading:
        return text
    # A heading within a passage is not looked for, since a cut there would leave the secret without its marks.
    secret = [range(passage.start, passage.end) for passage in secret_marks.find_passages(text)]
    return headings.part_under(text, heading, skipping=secret)


def those_that_fit(texts: dict[str, str]) -> dict[str, str]:
    """Returns the first of these texts, up to the length of one page in all."""
    room = LONGEST_PROSE
    fitting = {}
    for title, text in texts.items():
        if 0 < len(text) <= room:
            fitting[title] = text
            room -= len(text)
    return fitting
