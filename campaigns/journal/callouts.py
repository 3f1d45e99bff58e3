"""Turns a quote that begins like `> [!note] Title` into a callout: a box whose first line is its title."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

MARK = re.compile(r"\[!(?P<kind>[^\]\n]{1,80})\][+-]?[ \t]*")
LINE_BREAKS = ("softbreak", "hardbreak")


def _with_title(spans: list[Token], mark: re.Match[str]) -> list[Token]:
    """Returns a callout's first paragraph with its title in bold. A callout without a title is called by its kind."""
    line_end = next((index for index, span in enumerate(spans) if span.type in LINE_BREAKS), len(spans))
    spans[0].content = spans[0].content[mark.end() :]
    if line_end == 1 and not spans[0].content:
        spans[0].content = mark["kind"].capitalize()
    opening = Token("strong_open", "strong", 1, markup="**")
    closing = Token("strong_close", "strong", -1, markup="**")
    return [opening, *spans[:line_end], closing, *spans[line_end:]]


def mark_callouts(state: StateCore) -> None:
    """Marks each callout among the parser's tokens. This is a core rule of markdown-it."""
    for quote, first_line in zip(state.tokens, state.tokens[2:], strict=False):
        spans = first_line.children
        if quote.type != "blockquote_open" or not spans or spans[0].type != "text":
            continue
        mark = MARK.match(spans[0].content)
        if mark:
            quote.attrs["class"] = "callout"
            first_line.children = _with_title(spans, mark)
