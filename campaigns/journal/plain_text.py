"""Gives the words that a page shows, without its Markdown: for reading out, for a table's results and for excerpts.

A span is one of the parser's inline tokens, such as a run of text, a link, or the mark that opens an emphasis.
"""

from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from campaigns.journal import markup
from core.markup import links
from rules.errors import TooLargeError


def without_struck(spans: Iterable[Token]) -> Iterator[Token]:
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
    # A link that was given no label has its title here.
    label = str(link.meta["label"])
    if titles is None or link.meta["labelled"]:
        return label
    title = links.fold_title(link.meta["title"])
    if title in titles.safe:
        return titles.safe[title].words
    if title in titles.linked or title in titles.named:
        return label
    return links.BLANK


def words_of(spans: Iterable[Token], titles: links.Titles | None = None) -> str:
    """Returns some spans as plain text. A secret passage within a table's cell is always left out."""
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
    """Returns all the words of a text on one line. A text that is too costly to parse loses only its links' marks."""
    try:
        sections = markup.parse(body)
    except TooLargeError:
        return links.as_words(body)

    words = []
    for section in sections:
        for token in section.tokens:
            if token.children:
                text = words_of(token.children)
            else:
                text = token.content
            words.extend(text.split())
    return " ".join(words)
