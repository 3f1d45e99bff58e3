"""Finds the links `[[Title]]` and `[[Title|label]]` in a text, and hides the titles that a reader may not know.

A title can be a secret in itself, as in `[[The mayor is the killer|the mayor]]`. A player therefore gets a masked
text, in which such a link keeps only its label. When the player edits that text, the real links are put back.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

# A label may be empty, span lines or hold brackets: a link that was not found would show its title to everyone.
LINK = re.compile(
    r"""\[\[ (?P<title> [^\[\]|\n]+?)
    (?: \\?\|                                   # In a table, people put a backslash before the bar.
        (?P<label>
          (?>(?: [^\[\]]
            | \[ [^\[\]]*+ \] (?! \] (?!\]) )   # A pair of brackets, unless the link needs the second to close.
            | \[ (?!\[)                         # A bracket by itself.
            | \] (?!\])
        )*) )
    )?
    \]\]""",
    re.VERBOSE,
)
# An ordinary Markdown link or image, such as `[words](address)`.
MARKDOWN_LINK = re.compile(r"!?\[(?P<words>[^\[\]\n]*)\]\([^()\n]*\)")

PICTURE_SIZE = re.compile(r"(?:^|\\?\|)\s*(?P<width>[0-9]{1,4})(?:x[0-9]{1,4})?$")
"""This ends the label of a picture that is given a width, as in `![[well.png|300]]`."""

BLANK = "＿＿＿"
"""This is shown in place of a link that has no label, to a reader who may not know its title."""
BLANK_LINK = f"[[{BLANK}]]"
SOUND_SUFFIXES = (".mp3", ".ogg", ".oga", ".opus", ".m4a", ".wav")
"""A file with one of these is taken for a sound. Whether it is one is then decided by its content."""
SOUND_SIGN = "♪"
"""A sound's name is a secret too. This is shown in its place, since a blank would look like a missing word."""
CONTEXT_LENGTH = 20
"""So many characters on each side of a link help to recognise it after an edit."""
LABEL_LOOKALIKES = str.maketrans("|[]\n", "｜［］ ")
"""A masked link has its label in the place of a title. These replace the characters that a title cannot hold."""


class SafeTitle(NamedTuple):
    """This is how a link is written for a reader who may open its page, but may not know all that its title says."""

    title: str
    words: str
    """The link shows these if it has no label."""


class Titles(NamedTuple):
    """These are the titles that one reader may learn from a link, in the form that `fold_title` gives."""

    linked: Container[str]
    """These titles lead to something that the reader can open."""
    named: Container[str]
    """These may be shown though there is nothing to open. No secret's title is among them, nor an unknown one."""
    safe: Mapping[str, SafeTitle]
    """These stand in for those of the linked titles that name a folder or a heading."""


def fold_title(title: str) -> str:
    """Returns the form in which titles are compared, which ignores case, extra spaces and the width of brackets."""
    return " ".join(title.translate(LABEL_LOOKALIKES).split()).casefold()


def linked_titles(body: str) -> set[str]:
    """Returns the folded title of every link in a text."""
    return {fold_title(link["title"]) for link in LINK.finditer(body)}


def is_sound_link(title: str) -> bool:
    """Returns whether the title of a link is that of a sound's file, whether or not the campaign has that sound."""
    return fold_title(title).endswith(SOUND_SUFFIXES)


def can_be_written(title: str) -> bool:
    """Returns whether a link can have this title, which it cannot if the title holds a bar or a bracket."""
    return "|" not in title and LINK.fullmatch(f"[[{title}]]") is not None


def label_of(link: re.Match[str]) -> str:
    """Returns the label of a link, or an empty string if it has none."""
    label = link["label"] or ""
    if link.string.endswith("!", 0, link.start()):
        label = PICTURE_SIZE.sub("", label)
    return label.strip()


def _with_safe_title(link: re.Match[str], safe: SafeTitle) -> str:
    label = label_of(link)
    if not label and safe.words != safe.title:
        label = safe.words.translate(LABEL_LOOKALIKES)
    if label:
        return f"[[{safe.title}|{label}]]"
    # The link's own spelling is kept if it says no more.
    return link[0] if fold_title(link["title"]) == fold_title(safe.title) else f"[[{safe.title}]]"


def _mask_link(link: re.Match[str], titles: Titles) -> str:
    """Returns one link as a reader gets it who may know these titles."""
    title = fold_title(link["title"])
    label = label_of(link)
    if title in titles.safe:
        return _with_safe_title(link, titles.safe[title])
    if title in titles.linked:
        return link[0]
    if label:
        return f"[[{label.translate(LABEL_LOOKALIKES)}]]"
    if title in titles.named:
        return link[0]
    return f"[[{SOUND_SIGN}]]" if is_sound_link(title) else BLANK_LINK


def mask(body: str, titles: Titles) -> str:
    """Returns a text in which each link whose title the reader may not know keeps only its label, or is a blank.

    A link to a secret and a link to nothing look the same, or a player could tell which secrets there are.
    Mask a text only once: a second time would take the labels for titles.
    """
    return LINK.sub(lambda link: _mask_link(link, titles), body)


def with_own_label(link: re.Match[str]) -> str:
    """Returns a link with its title as its label, so that it is never blanked. A label that it has is kept."""
    title = link["title"]
    if label_of(link) or title == BLANK:
        return link[0]
    return f"[[{title}|{title}]]"


def _link_with_context(link: re.Match[str]) -> tuple[str, ...]:
    """Returns the text of a link, with the characters that are next to it on its line."""
    text = link.string
    start = max(0, link.start() - CONTEXT_LENGTH)
    before = text[start : link.start()].split("\n")[-1]
    after = text[link.end() : link.end() + CONTEXT_LENGTH].split("\n")[0]
    return (before, link[0], after)


def _link_alone(link: re.Match[str]) -> tuple[str, ...]:
    return (link[0],)


def _add_pairs(
    pairs: dict[int, int],
    old_links: list[re.Match[str]],
    new_links: list[re.Match[str]],
    key: Callable[[re.Match[str]], tuple[str, ...]],
) -> None:
    """Pairs each new link that has no partner yet with the first free old link that has the same key."""
    taken = set(pairs.values())
    free_by_key: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for old_index, link in enumerate(old_links):
        if old_index not in taken:
            free_by_key[key(link)].append(old_index)

    for new_index, link in enumerate(new_links):
        candidates = free_by_key[key(link)]
        if new_index not in pairs and candidates:
            pairs[new_index] = candidates.popleft()


def _pair_unchanged_links(old_links: list[re.Match[str]], new_links: list[re.Match[str]]) -> dict[int, int]:
    """Returns a map from the index of each link that an edit kept to the index that it had before."""
    pairs: dict[int, int] = {}
    # Blanks all look alike, so those whose surroundings are unchanged are paired first, and the rest in order.
    _add_pairs(pairs, old_links, new_links, key=_link_with_context)
    _add_pairs(pairs, old_links, new_links, key=_link_alone)
    return pairs


def unmask(edited: str, original: str, titles: Titles) -> str:
    """Returns a player's edit of a masked text, with the links that it kept put back as they are in `original`.

    A new link that would be blanked gets its title as its label, since the player's own words are no secret.
    """
    original_links = list(LINK.finditer(original))
    masked_links = list(LINK.finditer(mask(original, titles)))
    edited_links = list(LINK.finditer(edited))

    # An index in the masked text names the same link in the original only if both have as many links.
    pairs = {}
    if len(masked_links) == len(original_links):
        pairs = _pair_unchanged_links(masked_links, edited_links)

    pieces = []
    position = 0
    for index, link in enumerate(edited_links):
        pieces.append(edited[position : link.start()])
        position = link.end()
        if index in pairs:
            original_link = original_links[pairs[index]]
            pieces.append(original_link[0])
        elif fold_title(link["title"]) in titles.linked or _mask_link(link, titles) == link[0]:
            pieces.append(link[0])
        else:
            pieces.append(with_own_label(link))
    pieces.append(edited[position:])
    return "".join(pieces)


def as_labels(body: str) -> str:
    """Returns a text with each link reduced to its label, or to a blank if it has none."""
    return LINK.sub(lambda link: label_of(link) or BLANK, body)


def as_words(body: str) -> str:
    """Returns a text with each link and image reduced to the words that a reader would see."""
    text = LINK.sub(lambda link: label_of(link) or link["title"], body)
    return MARKDOWN_LINK.sub(r"\g<words>", text)
