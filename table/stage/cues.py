"""Makes a page live: its paragraphs, dice, checks, tables, links and tasks become buttons."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import count
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from markdown_it.token import Token

from campaigns.journal import markup, plain_text, reading
from campaigns.models import Page
from core.markup import links
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.calls import names_a_check
from rules.core.stage.headers import DICE_IN_PROSE
from rules.core.text import fill
from rules.dice.openings import plain
from rules.dice.resemblance import looks_like_dice
from rules.errors import TooLargeError
from rules.registry import ERRORS
from table.stage.layouts import Rollable, dice_tables

MOST_CUES = 1000
"""Past these, the rest of a page is only text, and the page says so."""
LONGEST_LINE = 2000
MARKS = {
    "em_open": "*",
    "em_close": "*",
    "strong_open": "**",
    "strong_close": "**",
    "softbreak": "\n",
    "hardbreak": "\n",
}


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _as_said(span: Token, titles: links.Titles) -> str:
    """What the players' page shows of it, in the markup of talk. A check's difficulty is not for reading out."""
    if span.type == "wikilink":
        return "" if names_a_check(span.meta["title"]) else plain_text.link_words(span, titles)
    return span.content if span.type in ("text", "code_inline") else MARKS.get(span.type, "")


def _read_aloud(spans: list[Token], titles: links.Titles) -> str:
    """Returns a paragraph as a line of talk. Talk cannot strike words through, so struck words are left out."""
    said: list[tuple[Token, str]] = []
    for span in plain_text.unstruck(spans):
        words = _as_said(span, titles)
        if span.nesting == -1 and span.type in MARKS and said and said[-1][0].nesting == 1:
            # All that was between these marks has been left out.
            said.pop()
        elif words:
            said.append((span, words))
    return re.sub(" {2,}", " ", "".join(words for _, words in said)).strip()


class _Cues:
    def __init__(self, snapshot: Snapshot, viewer: Viewer, page: Page) -> None:
        self.snapshot, self.viewer, self.page = snapshot, viewer, page
        self.known = reading.known_titles(snapshot, viewer) if "[[" in page.body else {}
        version = reading.version_for(page, viewer, snapshot)
        self.context = {"campaign": snapshot.campaign.id, "page": page.id, "version": version}
        self.made, self.tasks = count(), count()

    def _cue(self, name: str, instead: str = "", **values: Any) -> Token:
        if next(self.made) >= MOST_CUES:
            return _text(instead)
        html = render_to_string(f"table/stage/cues.html#{name}", self.context | values)
        return Token("html_inline", "", 0, content=html.strip())

    @cached_property
    def _targets(self) -> dict[str, tuple[str, str]]:
        """By title, the kind of cue and the id. Later entries win."""
        gm, collection = self.viewer.gm, self.snapshot.collection
        pages = reading.visible(self.snapshot.campaign, self.viewer).values_list("title", "kind", "id")
        found = [(title, "handout" if gm and kind == "handout" else "page", key) for title, kind, key in pages]
        if gm:
            found += [(each.name, "encounter", each.id) for each in collection("encounters")]
            found += [(each.title, "scene", each.id) for each in collection("scenes")]
        return {links.folded(title): (kind, key) for title, kind, key in found}

    @cached_property
    def _table_titles(self) -> links.Titles:
        if "[[" not in self.page.body:
            return links.Titles(linked=(), named=())
        return reading.titles_for(self.snapshot, Viewer())

    def _link(self, token: Token, secret: bool) -> Token:
        title, label = token.meta["title"], token.meta["label"]
        if target := self._targets.get(links.folded(title)):
            return self._cue(target[0], label, key=target[1], label=label)
        if links.folded(title) in self.known:
            return token
        if self.viewer.plays and looks_like_dice(plain(title)):
            return self._cue("dice", label, expression=title, label=label, secret=secret)
        if self.viewer.gm and names_a_check(title) and self.snapshot.game.checks.read(title, self.snapshot.ruleset):
            return self._cue("check", label, wording=title, label=label)
        return token

    def _with_dice(self, text: str, secret: bool) -> Iterator[Token]:
        place = 0
        for found in DICE_IN_PROSE.finditer(plain(text)):
            typed = text[found.start() : found.end()]
            yield _text(text[place : found.start()])
            yield self._cue("dice", typed, expression=found[0], label=typed, secret=secret)
            place = found.end()
        yield _text(text[place:])

    def _spans(self, spans: list[Token], secret: bool) -> Iterator[Token]:
        in_link = False
        for span in spans:
            in_link = span.type == "link_open" or (in_link and span.type != "link_close")
            if span.type == "wikilink" and not in_link:
                yield self._link(span, secret)
            elif span.type == "text" and self.viewer.plays and not in_link:
                yield from self._with_dice(span.content, secret)
            else:
                yield span

    def _reading_cues(self, spans: list[Token]) -> list[Token]:
        """None for a paragraph of pictures and links alone, and several for one that is longer than a line of talk."""
        if not any(span.type == "text" and span.content.strip() for span in spans):
            return []
        words = _read_aloud(spans, self._table_titles)
        return [
            self._cue("read", text=words[start : start + LONGEST_LINE]) for start in range(0, len(words), LONGEST_LINE)
        ]

    def enliven(self, tokens: list[Token], in_passage: bool) -> None:
        """A passage of the GM's has no button to read it out, so that no slip can."""
        secret, box = in_passage or self.page.visibility != "table", None
        for before, token in zip([None, *tokens], tokens, strict=False):
            if "checked" in token.meta and reading.may_edit(self.page, self.viewer):
                box = self._cue("task", number=next(self.tasks), done=token.meta.pop("checked"))
            if token.type != "inline" or before is None:
                continue
            reads = self.viewer.gm and not in_passage and before.type == "paragraph_open" and not before.hidden
            spans = token.children or []
            token.children = [*filter(None, [box]), *self._spans(spans, secret)]
            token.children += self._reading_cues(spans) if reads else []
            box = None

    def _table_cue(self, table: Rollable, number: int) -> list[Token]:
        """Returns what the head of a table shows: its button, or why it has none."""
        if table.problem is None:
            return [self._cue("table", table.dice, number=number, label=table.dice)]
        why = fill(ERRORS[table.problem.code], table.problem.values, self.viewer.language)
        written = plain_text.words_of(table.head.children or ())
        return [self._cue("unrollable", written, label=written, why=why)]

    def html(self, body: str) -> SafeString:
        stretches = markup.parsed(body)
        for number, table in enumerate(dice_tables(stretches) if self.viewer.plays else ()):
            table.head.children = self._table_cue(table, number)
        for tokens, in_passage in stretches:
            self.enliven(tokens, in_passage)
        html = markup.draw(stretches, self.known, partial(reading.image_address, self.snapshot.campaign.id))
        if next(self.made) > MOST_CUES:
            return render_to_string("table/stage/cues.html#too_many", {"most": MOST_CUES}) + html
        return html


def live_html(snapshot: Snapshot, viewer: Viewer, page: Page) -> SafeString:
    body = reading.body_for(page, viewer, snapshot)
    try:
        return _Cues(snapshot, viewer, page).html(body)
    except TooLargeError:
        return reading.html(snapshot, viewer, body)
