"""Searches the game's terms, and the pages, the characters and the log that one member may read.

It looks for substrings, since Chinese has no spaces to split on. Both the query and the texts are `folded`, which puts
them in lower case and in simplified characters.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal, NamedTuple

from django.urls import reverse
from pydantic import Field

from campaigns.excerpts import excerpt_round
from campaigns.journal import plain_text, reading
from campaigns.log import emphasis, history
from campaigns.log.word_match import might_hold, searchable_words
from campaigns.models import Page
from campaigns.reference.rulebooks import address_of, rulebook_of
from core.markup import links
from core.seats import Seat
from rules.characters import Character
from rules.core.base import Lenient, Line, View
from rules.core.scripts import folded, holds_all
from rules.core.text import say
from sheets import notes
from sheets.models import Note

PAGE_OF_A_KIND = 50
"""One page of results holds up to this many of each kind: terms, pages, characters, maps and log entries."""
WITHOUT_EMPHASIS_MARKS = str.maketrans("", "", "*_~`")


class Query(Lenient):
    """A query gives the words to look for, and the page of results to return."""

    q: Annotated[Line, Field(description="A result must hold all of these words.")] = ""
    skip: int = Field(0, ge=0, le=10**9, description="So many results of each kind are passed over.")


class Hit(View):
    """A hit is one term, page, character, map or log entry that a search found."""

    kind: Literal["term", "page", "character", "map", "log"]
    id: str
    title: str
    excerpt: str
    url: str


class Results(NamedTuple):
    """This is one page of results."""

    hits: list[Hit]
    next_skip: int | None
    """This is the `skip` of the next page of results, or None if there is none."""


class _PageMatch(NamedTuple):
    """This is a page that holds the words, with the part of its text that the searcher may read."""

    page: Page
    readable_body: str


def _term_hits(seat: Seat, query_text: str) -> Iterator[Hit]:
    """Yields the game's terms that the query names. The Rules page searches their texts too."""
    for explanation in rulebook_of(seat).named(query_text):
        title = say(explanation.name, seat.viewer.language)
        url = address_of(seat.campaign, explanation)
        yield Hit(kind="term", id=explanation.id, title=title, excerpt=explanation.summary, url=url)


def _matching_pages(seat: Seat, query_text: str, words: list[str]) -> Iterator[_PageMatch]:
    """Yields each page in which the searcher can read all the words."""
    pages = reading.visible_pages(seat.campaign, seat.viewer)
    body_field = reading.body_field(seat.viewer)
    for word in searchable_words(query_text):
        pages = pages.filter(might_hold(word, "title", "tags", body_field))
    # The id breaks ties, so that every page of results sees the same order.
    pages = pages.order_by(*pages.query.order_by, "id")

    for page in pages.iterator(chunk_size=20):
        readable_body = reading.body_for(page, seat.viewer, seat.snapshot)
        text = links.as_words(readable_body)
        # A word may be cut by marks, as in `**fire**ball`, so the text is searched without them too.
        searched = [page.title, page.tags, text, text.translate(WITHOUT_EMPHASIS_MARKS)]
        # Only the GM finds a page by the title behind a link's label.
        if seat.viewer.gm:
            searched.append(page.body)
        if holds_all(" ".join(searched), words):
            yield _PageMatch(page, readable_body)


def _page_hit(match: _PageMatch, words: list[str]) -> Hit:
    page = match.page
    excerpt = excerpt_round(plain_text.plain_text(match.readable_body), words[0])
    return Hit(kind="page", id=page.id, title=page.title, excerpt=excerpt, url=reverse("page", args=[page.id]))


def _character_text(seat: Seat, character: Character, character_notes: list[Note]) -> str:
    """Returns what the viewer may read of a character's notes and of the names in its lists, such as its items."""
    viewer = seat.viewer
    texts = []
    for note in notes.readable_among(seat.snapshot, character_notes, viewer, character).values():
        texts.append(note.text)
    if viewer.reads(character):
        sheet = character.as_seen_by(viewer).sheet
        for list_name in sheet.lists():
            for row in getattr(sheet, list_name):
                texts.append(say(row.name, viewer.language))
    return " ".join(text for text in texts if text)


def _character_hits(seat: Seat, words: list[str]) -> Iterator[Hit]:
    """Yields the characters that the searcher knows and that hold all the words, the party first."""
    notes_by_character_id: dict[str, list[Note]] = defaultdict(list)
    for note in Note.objects.filter(character__campaign=seat.campaign):
        notes_by_character_id[note.character_id].append(note)

    for collection in ("party", "npcs"):
        for character in seat.viewer.known_among(seat.snapshot.collection(collection)):
            text = _character_text(seat, character, notes_by_character_id[character.id])
            if holds_all(f"{character.name} {text}", words):
                excerpt = excerpt_round(text, words[0])
                url = reverse("character", args=[character.id])
                yield Hit(kind="character", id=character.id, title=character.name, excerpt=excerpt, url=url)


def _map_hits(seat: Seat, words: list[str]) -> Iterator[Hit]:
    """Yields the maps whose names hold all the words. A player finds only the one that is being shown."""
    stage = seat.snapshot.stage_in(seat.viewer.group)
    names = {}
    if seat.viewer.gm:
        names = {board.id: board.name for board in seat.snapshot.collection("maps")}
    elif stage.map and stage.map_name:
        names = {stage.map: stage.map_name}
    for map_id, name in names.items():
        if holds_all(name, words):
            url = reverse("table", args=[seat.campaign.id], query={"view": map_id})
            yield Hit(kind="map", id=map_id, title=name, excerpt="", url=url)


def _log_hits(seat: Seat, query_text: str, words: list[str]) -> Iterator[Hit]:
    """Yields the log entries in which the searcher can read all the words, newest first."""
    log_filter = history.Filter(q=query_text)
    candidates = history.candidate_entries(seat.campaign, seat.viewer, log_filter).order_by("-revision")
    for entry in history.matching_entries(seat.campaign, seat.viewer, log_filter, candidates):
        text = emphasis.without_stars(history.entry_text(entry, seat.viewer))
        # The link opens the history with this entry as its latest.
        url = reverse("history", args=[seat.campaign.id], query={"after": entry.revision - 1})
        yield Hit(
            kind="log", id=str(entry.revision), title=entry.author, excerpt=excerpt_round(text, words[0]), url=url
        )


def search(seat: Seat, query: Query) -> Results:
    """Returns one page of results: the game's terms, the journal's pages, the characters, the maps and the log."""
    words = folded(query.q).split()
    if not words:
        return Results([], None)

    # One more than fits is taken of each kind, to learn whether a next page is needed.
    end = query.skip + PAGE_OF_A_KIND + 1
    term_hits = list(islice(_term_hits(seat, query.q), query.skip, end))
    # A page's excerpt takes parsing, so it is made only for the pages that are not skipped.
    page_matches = islice(_matching_pages(seat, query.q, words), query.skip, end)
    page_hits = [_page_hit(match, words) for match in page_matches]
    character_hits = list(islice(_character_hits(seat, words), query.skip, end))
    map_hits = list(islice(_map_hits(seat, words), query.skip, end))
    log_hits = list(islice(_log_hits(seat, query.q, words), query.skip, end))

    hits = []
    next_skip = None
    for hits_of_a_kind in (term_hits, page_hits, character_hits, map_hits, log_hits):
        hits.extend(hits_of_a_kind[:PAGE_OF_A_KIND])
        if len(hits_of_a_kind) > PAGE_OF_A_KIND:
            next_skip = query.skip + PAGE_OF_A_KIND
    return Results(hits, next_skip)
