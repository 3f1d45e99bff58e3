"""`[[Title]]` and `[[Title|label]]` in a page's text."""

import re
from collections.abc import Container

# In a table, people put a backslash before the bar.
LINK = re.compile(r"\[\[([^\[\]|\n]{1,200}?)(?:\\?\|([^\[\]\n]{1,200}))?\]\]")
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")


def folded(title: str) -> str:
    return " ".join(title.split()).casefold()


def linked_titles(body: str) -> set[str]:
    return {folded(found[1]) for found in LINK.finditer(body)}


def _masked_link(found: re.Match[str], known: Container[str]) -> str:
    title, label = found.groups()
    if label is None or folded(title) in known:
        return found[0]
    return f"[[{label.replace('|', '｜')}]]"


def masked(body: str, known: Container[str] = ()) -> str:
    """Leaves only the label of a link to anything but the `known` titles, be it secret or not there at all."""
    return LINK.sub(lambda found: _masked_link(found, known), body)


def unmasked(edited: str, original: str, known: Container[str]) -> str:
    """An edit of a masked text, with the links that it kept put back as they were."""
    originals: dict[str, list[str]] = {}
    for found in LINK.finditer(original):
        originals.setdefault(_masked_link(found, known), []).append(found[0])

    def put_back(found: re.Match[str]) -> str:
        waiting = originals.get(found[0])
        return waiting.pop(0) if waiting else found[0]

    return LINK.sub(put_back, edited)


def as_words(body: str) -> str:
    """With each link and image reduced to the words that a reader would see."""
    return MARKDOWN_LINK.sub(r"\1", LINK.sub(lambda found: found[2] or found[1], body))
