"""The words that a page shows, without its Markdown: for reading out, for a table's results and for excerpts."""

from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from campaigns.journal import markup
from core.markup import links
from rules.errors import TooLargeError


def unstruck(spans: Iterable[Token]) -> Iterator[Token]:
    """Yields the spans of a paragraph or a cell, except for those that are struck through."""
    depth = 0
    for span in spans:
        if span.type == "s_open":
            depth += 1
        elif span.type == "s_close":
            depth -= 1
        elif depth == 0:
            yield span


def link_words(link: Token, titles: links.Titles | None) -> str:
    """Returns what a link shows to a reader who may know these titles. None stands for the GM, who knows all."""
    title = links.folded(link.meta["title"])
    if titles is None or link.meta["labelled"] or title in titles.linked or title in titles.named:
        return str(link.meta["label"])
    return links.BLANK


def words_of(spans: Iterable[Token], titles: links.Titles | None = None) -> str:
    """Returns some spans as plain text. A passage within a table's cell is never among them."""
    words = []
    for span in spans:
        if span.type == "wikilink":
            words.append(link_words(span, titles))
        elif span.type == "image":
            words.append(words_of(span.children or (), titles))
        elif span.type in ("softbreak", "hardbreak"):
            words.append(" ")
        else:
            words.append(span.content)
    return "".join(words).strip()


def plain_text(body: str) -> str:
    """Returns all the words of a text on one line."""
    try:
        stretches = markup.parsed(body)
    except TooLargeError:
        return links.as_words(body)
    words = []
    for tokens, _ in stretches:
        for token in tokens:
            words.append(words_of(token.children) if token.children else token.content)
    return " ".join(" ".join(words).split())
