"""`[[Title]]` and `[[Title|label]]` in a page's text."""

import re
from collections import defaultdict, deque
from collections.abc import Container
from itertools import count
from typing import NamedTuple

# A label may be empty, span lines or hold brackets: a link that was not found would show its title to everyone.
LINK = re.compile(
    r"""\[\[ ([^\[\]|\n]+?)
    (?: \\?\|                                   # In a table, people put a backslash before the bar.
        ( (?: [^\[\]]
            | \[ [^\[\]]*+ \] (?! \] (?!\]) )   # A pair of brackets, unless the link needs the second to close.
            | \[ (?!\[)                         # A bracket by itself.
            | \] (?!\])
        )*+ )
    )?
    \]\]""",
    re.VERBOSE,
)
BLANK = "＿＿＿"
"""Is shown in place of a link that has no label, to a reader who may not know its title."""
NEARBY = 20
LABEL_LOOKALIKES = str.maketrans("|[]\n", "｜［］ ")
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")


def folded(title: str) -> str:
    return " ".join(title.split()).casefold()


def linked_titles(body: str) -> set[str]:
    return {folded(found[1]) for found in LINK.finditer(body)}


class Titles(NamedTuple):
    """What one reader may learn from a link. Both hold folded titles."""

    linked: Container[str]
    """The titles that lead somewhere for the reader."""
    named: Container[str]
    """The titles that may stand as a link's own words. A secret's is not among them, nor one that leads nowhere."""


def label_of(link: re.Match[str]) -> str:
    """Returns the words that a link's writer gave it to show, which may be none."""
    return (link[2] or "").strip()


def _masked_link(link: re.Match[str], titles: Titles) -> str:
    title, label = folded(link[1]), label_of(link)
    if title in titles.linked:
        return link[0]
    if label:
        return f"[[{label.translate(LABEL_LOOKALIKES)}]]"
    if title in titles.named:
        return link[0]
    return f"[[{BLANK}]]"


def masked(body: str, titles: Titles) -> str:
    """Leaves only the label, or a blank, of a link whose title the reader may not know.

    A link to a secret and a link to nothing look the same, or a player could tell which secrets there are.
    Mask a text only once: a second time would take the labels for titles.
    """
    return LINK.sub(lambda link: _masked_link(link, titles), body)


def with_own_label(link: re.Match[str]) -> str:
    """Returns a link whose title is also its label, so that it is never blanked."""
    if label_of(link) or link[1] == BLANK:
        return link[0]
    return f"[[{link[1]}|{link[1]}]]"


def _surroundings(link: re.Match[str]) -> str:
    """Returns the words that are next to a link on its line."""
    before = link.string[max(0, link.start() - NEARBY) : link.start()].rpartition("\n")[2]
    after = link.string[link.end() : link.end() + NEARBY].partition("\n")[0]
    return f"{before}\n{after}"


def _unchanged_links(seen: list[re.Match[str]], kept: list[re.Match[str]]) -> dict[int, int]:
    """Pairs each link of an edit with the link that it was before, by their places in the two lists."""
    pairs: dict[int, int] = {}
    # Blanks all look alike, so those whose surroundings are unchanged are paired first, and the rest in order.
    for context in (_surroundings, lambda link: ""):
        taken = set(pairs.values())
        waiting: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for place, link in enumerate(seen):
            if place not in taken:
                waiting[link[0], context(link)].append(place)
        for place, link in enumerate(kept):
            alike = waiting[link[0], context(link)]
            if place not in pairs and alike:
                pairs[place] = alike.popleft()
    return pairs


def unmasked(edited: str, original: str, titles: Titles) -> str:
    """Returns a player's edit of a masked text, with the links that it kept put back as they were.

    A new link that would be blanked gets its title as its label, since the player's own words are no secret.
    """
    originals = list(LINK.finditer(original))
    seen = list(LINK.finditer(masked(original, titles)))
    kept = list(LINK.finditer(edited))
    pairs = _unchanged_links(seen, kept) if len(seen) == len(originals) else {}
    places = count()

    def put_back(link: re.Match[str]) -> str:
        place = next(places)
        if place in pairs:
            return originals[pairs[place]][0]
        if _masked_link(link, titles) == link[0]:
            return link[0]
        return with_own_label(link)

    return LINK.sub(put_back, edited)


def as_labels(body: str) -> str:
    """Returns a text with each link reduced to its label, or to a blank if it has none."""
    return LINK.sub(lambda link: label_of(link) or BLANK, body)


def as_words(body: str) -> str:
    """With each link and image reduced to the words that a reader would see."""
    return MARKDOWN_LINK.sub(r"\1", LINK.sub(lambda link: label_of(link) or link[1], body))
