"""Renders a page that is open at the table, with buttons for its paragraphs, dice, checks, tables, links and tasks.

Such a button is called a cue. Each kind of cue is a partial in `table/stage/cues.html`. The page is parsed, the cues
are put among its tokens as HTML, and then it is rendered like any other page. A span is one of the inline tokens.
"""

import re
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from markdown_it.token import Token

from campaigns import sounds
from campaigns.journal import following, markup, plain_text, reading
from campaigns.journal.table_layouts import Rollable, dice_tables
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

MOST_CUES = 1000
"""After this many cues, the rest of a page is only text, and the page says so."""
LONGEST_CHAT_LINE = 2000
CHAT_MARKS = {
    "em_open": "*",
    "em_close": "*",
    "strong_open": "**",
    "strong_close": "**",
    "softbreak": "\n",
    "hardbreak": "\n",
}
"""These say how a chat line writes the little formatting that it has, by the type of the span."""
# These are the values of `Token.nesting` for a mark that opens something and for one that closes it.
OPENS = 1
CLOSES = -1


class _LinkTarget(NamedTuple):
    """This is what a link leads to: the name of the cue that opens it, and its id."""

    cue_name: str
    id: str


def _text_token(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _span_as_chat(span: Token, titles: links.Titles) -> str:
    """Returns what the players' page shows of a span, in the markup of a chat line."""
    if span.type == "wikilink":
        # A check's difficulty is not for reading out, and nor is the name of a sound.
        if names_a_check(span.meta["title"]) or links.is_sound_link(span.meta["title"]):
            return ""
        return plain_text.link_words(span, titles)
    if span.type in ("text", "code_inline"):
        return span.content
    return CHAT_MARKS.get(span.type, "")


def _paragraph_as_chat(spans: list[Token], titles: links.Titles) -> str:
    """Returns a paragraph as a chat line. Chat cannot strike words through, so struck words are left out."""
    kept_spans: list[Token] = []
    pieces: list[str] = []
    for span in plain_text.without_struck(spans):
        closes_emphasis = span.nesting == CLOSES and span.type in CHAT_MARKS
        if closes_emphasis and kept_spans and kept_spans[-1].nesting == OPENS:
            # All that was between these marks has been left out, so the marks go too.
            kept_spans.pop()
            pieces.pop()
            continue
        piece = _span_as_chat(span, titles)
        if piece:
            kept_spans.append(span)
            pieces.append(piece)
    return re.sub(" {2,}", " ", "".join(pieces)).strip()


class _CueRenderer:
    """This renders one page with its cues, once, for one viewer."""

    def __init__(self, snapshot: Snapshot, viewer: Viewer, page: Page, body: str) -> None:
        self.snapshot = snapshot
        self.viewer = viewer
        self.page = page
        self.body = body
        self.addresses = following.link_addresses(snapshot, viewer, body)
        self.shared_context: dict[str, object] = {
            "campaign": snapshot.campaign.id,
            "page": page.id,
            "version": reading.version_for(page, viewer, snapshot),
        }
        self.cues_asked_for = 0
        self.next_task_number = 0

    def render(self) -> SafeString:
        """Returns the HTML of the viewer's text of the page. Raises TooLargeError if it costs too much to parse."""
        sections = markup.parse(self.body)
        if self.viewer.plays:
            for number, table in enumerate(dice_tables(sections)):
                table.dice_cell.children = [self._table_cue(table, number)]
        for section in sections:
            self._add_cues(section)

        image_address = partial(reading.image_address, self.snapshot.campaign.id)
        html = markup.render_sections(sections, self.addresses, image_address)
        if self.cues_asked_for > MOST_CUES:
            notice = render_to_string("table/stage/cues.html#too_many", {"most": MOST_CUES})
            return notice + html
        return html

    def _cue(self, name: str, fallback: str = "", **context: object) -> Token:
        """Returns a token with the HTML of one cue, or with the `fallback` text if the page has too many cues."""
        self.cues_asked_for += 1
        if self.cues_asked_for > MOST_CUES:
            return _text_token(fallback)
        html = render_to_string(f"table/stage/cues.html#{name}", self.shared_context | context)
        return Token("html_inline", "", 0, content=html.strip())

    def _table_cue(self, table: Rollable, number: int) -> Token:
        """Returns what the first cell of a rollable table shows: its button, or why it has none."""
        if table.problem is None:
            return self._cue("table", fallback=table.dice, number=number, label=table.dice)
        reason = fill(ERRORS[table.problem.code], table.problem.values, self.viewer.language)
        cell_text = plain_text.words_of(table.dice_cell.children or ())
        return self._cue("unrollable", fallback=cell_text, label=cell_text, why=reason)

    def _add_cues(self, section: markup.Section) -> None:
        """Puts cues among the spans of every paragraph, heading, list item and cell of a section."""
        # Dice that the whole table cannot read are rolled in secret.
        roll_in_secret = section.secret or self.page.visibility != "table"
        # A passage of the GM's has no button to read it out, so that no slip can reveal it.
        may_read_out = self.viewer.gm and not section.secret

        task_box = None
        for previous, token in pairwise(section.tokens):
            # A task is marked on the token that opens its list item, and its box goes before the text that follows.
            if "checked" in token.meta and reading.may_edit(self.page, self.viewer):
                task_box = self._task_cue(token)
            if token.type != "inline":
                continue

            spans = token.children or []
            children = []
            if task_box is not None:
                children.append(task_box)
                task_box = None
            children.extend(self._spans_with_cues(spans, roll_in_secret))
            # The parser hides the paragraphs of a tight list's items, and those are not for reading out.
            is_paragraph = previous.type == "paragraph_open" and not previous.hidden
            if may_read_out and is_paragraph:
                children.extend(self._read_out_cues(spans))
            token.children = children

    def _task_cue(self, list_item: Token) -> Token:
        """Returns a box that can be ticked. The item loses its own mark, or it would get a second, disabled box."""
        done = list_item.meta.pop("checked")
        number = self.next_task_number
        self.next_task_number += 1
        return self._cue("task", number=number, done=done)

    def _spans_with_cues(self, spans: list[Token], roll_in_secret: bool) -> list[Token]:
        """Returns some spans with cues in place of their `[[links]]` and their dice."""
        tokens = []
        in_markdown_link = False
        for span in spans:
            if span.type == "link_open":
                in_markdown_link = True
            elif span.type == "link_close":
                in_markdown_link = False

            if in_markdown_link:
                # A button cannot stand within a link.
                tokens.append(span)
            elif span.type == "wikilink":
                tokens.append(self._link_cue(span, roll_in_secret))
            elif span.type == "text" and self.viewer.plays:
                tokens.extend(self._text_with_dice_cues(span.content, roll_in_secret))
            else:
                tokens.append(span)
        return tokens

    @cached_property
    def _link_targets(self) -> dict[str, _LinkTarget]:
        """Returns all that a cue can open, by folded title. A scene wins over an encounter, and that over a page."""
        targets = {}
        for title, destination in following.destinations_in(self.snapshot, self.viewer, self.body).items():
            if destination.url_name == "page":
                cue_name = "handout" if self.viewer.gm and destination.kind == "handout" else "page"
                targets[title] = _LinkTarget(cue_name, destination.id)
        if self.viewer.gm:
            for encounter in self.snapshot.collection("encounters"):
                targets[links.fold_title(encounter.name)] = _LinkTarget("encounter", encounter.id)
            for scene in self.snapshot.collection("scenes"):
                targets[links.fold_title(scene.title)] = _LinkTarget("scene", scene.id)
        return targets

    @cached_property
    def _sound_ids(self) -> dict[str | None, str]:
        """Returns the ids of the campaign's sounds, by their folded names. They are for the GM alone."""
        return {links.fold_title(sound.name): sound.id for sound in sounds.playable(self.snapshot.campaign)}

    def _link_cue(self, link: Token, roll_in_secret: bool) -> Token:
        """Returns the cue for a `[[link]]`, or the link itself if there is no cue for what it names."""
        title = link.meta["title"]
        label = link.meta["label"]
        folded_title = links.fold_title(title)

        target = self._link_targets.get(folded_title)
        if target is not None:
            return self._cue(target.cue_name, fallback=label, key=target.id, label=label)
        # A link to a character stays a link even if it reads like dice or a check.
        if folded_title in self.addresses:
            return link
        if self.viewer.gm and links.is_sound_link(title):
            sound_id = self._sound_ids.get(sounds.key_in_link(title))
            return self._cue("sound", fallback=label, key=sound_id, label=label)
        if self.viewer.plays and looks_like_dice(plain(title)):
            return self._cue("dice", fallback=label, expression=title, label=label, secret=roll_in_secret)
        if self.viewer.gm and names_a_check(title) and self.snapshot.game.checks.read(title, self.snapshot.ruleset):
            return self._cue("check", fallback=label, wording=title, label=label)
        return link

    def _text_with_dice_cues(self, text: str, roll_in_secret: bool) -> list[Token]:
        """Returns a run of text as tokens, with a cue for each dice expression in it."""
        tokens = []
        position = 0
        # `plain` turns full-width characters into ASCII one for one, so its positions hold in the text too.
        for dice in DICE_IN_PROSE.finditer(plain(text)):
            as_typed = text[dice.start() : dice.end()]
            cue = self._cue("dice", fallback=as_typed, expression=dice[0], label=as_typed, secret=roll_in_secret)
            tokens.append(_text_token(text[position : dice.start()]))
            tokens.append(cue)
            position = dice.end()
        tokens.append(_text_token(text[position:]))
        return tokens

    @cached_property
    def _public_titles(self) -> links.Titles:
        """Returns the titles that anyone at the table may learn from a link."""
        return following.titles_for(self.snapshot, Viewer(), self.page.public_body)

    def _read_out_cues(self, spans: list[Token]) -> list[Token]:
        """Returns the buttons that send a paragraph to the chat.

        A paragraph of pictures and links alone gets none. One that is longer than a chat line gets several.
        """
        has_words = any(span.type == "text" and span.content.strip() for span in spans)
        if not has_words:
            return []
        text = _paragraph_as_chat(spans, self._public_titles)
        cues = []
        for start in range(0, len(text), LONGEST_CHAT_LINE):
            cues.append(self._cue("read", text=text[start : start + LONGEST_CHAT_LINE]))
        return cues


def live_html(snapshot: Snapshot, viewer: Viewer, page: Page) -> SafeString:
    """Returns the HTML of a page with the viewer's cues in it. A page that costs too much to parse gets none."""
    body = reading.body_for(page, viewer, snapshot)
    try:
        return _CueRenderer(snapshot, viewer, page, body).render()
    except TooLargeError:
        return reading.render_body(snapshot, viewer, body)
