"""Turns the Markdown of the rules into HTML for the pages, and into plain text for searching."""

import re
from functools import cache
from html import unescape

from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.token import Token

from rules.core.reference.rulebook import Rulebook
from rules.core.text import Text

CHAPTER_LINK = re.compile(r"\[([^\]]+)\]\(([a-z-]+)\.md(?:#([a-z-]+))?\)")
"""A link to a chapter is written as it is in `docs/rules`. The groups are its words, the chapter and the topic."""
TERM_LINK = re.compile(r'<a href="term:([\w.]+)">(.*?)</a>')
HOUSE_LINK = '<a href="mark:house"></a>'
READING_LINK = '<a href="mark:reading"></a>'
MOST_COLUMNS = 4
LONGEST_CELL = 24
"""A table with more columns, or with three and a longer cell, is too wide for a phone."""


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _with_page_links(markdown: str, rulebook: Rulebook) -> str:
    """Points links at the Rules page. A link to another game's chapter leaves only its words."""
    first_topics = {chapter.id: chapter.topics[0].id for chapter in rulebook.chapters}

    def relink(match: re.Match[str]) -> str:
        words, chapter_id, topic_id = match.groups()
        if chapter_id not in first_topics:
            return words
        return f"[{words}](?topic={topic_id or first_topics[chapter_id]})"

    return CHAPTER_LINK.sub(relink, markdown)


def _prepare_tables(tokens: list[Token]) -> None:
    """Gives each cell its column's heading, and marks wide tables, so that a phone can show their rows as cards."""
    headings: list[str] = []
    column = 0
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            table = token
            headings = []
        elif token.type == "tr_open":
            column = 0
        elif token.type == "th_open":
            # A column's alignment is an inline style, which the content security policy refuses.
            token.attrs = {"scope": "col"}
            headings.append(tokens[index + 1].content)
        elif token.type == "td_open":
            token.attrs = {"data-label": headings[column]}
            column += 1
            is_long = len(tokens[index + 1].content.encode()) > LONGEST_CELL
            if len(headings) > MOST_COLUMNS or (len(headings) > 2 and is_long):
                table.attrSet("class", "wide")


def as_html(rulebook: Rulebook, text: Text) -> SafeString:
    """Returns a passage as HTML. `[words](term:ID)` becomes a term to tap, and `[H]` and `[R]` become tags."""
    markdown = _with_page_links(rulebook.markdown(text), rulebook)
    # The marks become links before parsing, because only then are the brackets that a GM typed still escaped.
    markdown = markdown.replace("[H]", "[](mark:house)")
    markdown = markdown.replace("[R]", "[](mark:reading)")
    tokens = _parser().parse(markdown)
    _prepare_tables(tokens)
    html = _parser().renderer.render(tokens, _parser().options, {})
    html = TERM_LINK.sub(r'<button type="button" class="term" data-term="\1">\2</button>', html)
    html = html.replace(HOUSE_LINK, format_html('<span class="tag house">{}</span>', _("house rule")))
    html = html.replace(READING_LINK, format_html('<span class="tag">{}</span>', _("our reading")))
    return SafeString(html)


def as_plain_text(rulebook: Rulebook, text: Text) -> str:
    """Returns the words of a passage, without their markup."""
    return unescape(strip_tags(as_html(rulebook, text)))
