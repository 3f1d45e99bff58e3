"""One search over pages, characters and the log. It looks for substrings, since Chinese has no spaces to split on."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal, NamedTuple

from django.urls import reverse
from pydantic import BaseModel, Field

from campaigns.journal import plain_text, reading
from campaigns.log import emphasis, history
from campaigns.log.word_match import folded, might_hold
from campaigns.models import Page
from core.markup import links
from core.seats import Seat
from rules.core.base import Line, View
from rules.core.text import say
from sheets import notes
from sheets.models import Note

PAGE_OF_A_KIND = 50
AROUND = 40
EMPHASIS_MARKS = str.maketrans("", "", "*_~`")


class Query(BaseModel):
    q: Annotated[Line, Field(description="All of its words must be found.")] = ""
    skip: int = Field(0, ge=0, le=10**9, description="How many results of each kind to pass over.")


class Hit(View):
    kind: Literal["page", "character", "log"]
    id: str
    title: str
    excerpt: str
    url: str


class Results(NamedTuple):
    hits: list[Hit]
    next_skip: int | None
    """The `skip` of the next page of results, if there is one."""


def _excerpt(text: str, words: list[str]) -> str:
    start = max(0, folded(text).find(words[0]) - AROUND)
    end = start + 2 * AROUND + len(words[0])
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


def _matching_pages(seat: Seat, typed: str, words: list[str]) -> Iterator[tuple[Page, str]]:
    """Yields each page that holds the words, with the text that the seat may read of it."""
    pages, body = reading.visible(seat.campaign, seat.viewer), reading.body_field(seat.viewer)
    for word in history.searchable(typed):
        pages = pages.filter(might_hold(word, "title", "tags", body))
    for page in pages.order_by(*pages.query.order_by, "id").iterator(chunk_size=20):
        readable = reading.body_for(page, seat.viewer, seat.snapshot)
        text = links.as_words(readable)
        searched = [page.title, page.tags, text, text.translate(EMPHASIS_MARKS)]
        # Only the GM finds a page by the title behind a link's label.
        if seat.viewer.gm:
            searched.append(page.body)
        everything = folded(" ".join(searched))
        if all(word in everything for word in words):
            yield page, readable


def _page_hit(page: Page, readable: str, words: list[str]) -> Hit:
    excerpt = _excerpt(plain_text.plain_text(readable), words)
    return Hit(kind="page", id=page.id, title=page.title, excerpt=excerpt, url=reverse("page", args=[page.id]))


def _characters(seat: Seat, words: list[str]) -> Iterator[Hit]:
    viewer, stored = seat.viewer, Note.objects.filter(character__campaign=seat.campaign)
    written: dict[str, list[Note]] = {}
    for note in stored:
        written.setdefault(note.character_id, []).append(note)
    for character in (
        each for collection in ("party", "npcs") for each in seat.snapshot.collection(collection) if viewer.knows(each)
    ):
        sheet = character.as_seen_by(viewer).sheet
        lists = sheet.lists() if viewer.reads(character) else []
        texts = [note.text for note in notes.readable_among(written.get(character.id, []), viewer, character).values()]
        texts += [say(row.name, viewer.language) for name in lists for row in getattr(sheet, name)]
        text = " ".join(filter(None, texts))
        if all(word in folded(f"{character.name} {text}") for word in words):
            url = reverse("character", args=[character.id])
            yield Hit(kind="character", id=character.id, title=character.name, excerpt=_excerpt(text, words), url=url)


def _entries(seat: Seat, typed: str, words: list[str]) -> Iterator[Hit]:
    campaign, viewer, wanted = seat.campaign, seat.viewer, history.Filter(q=typed)
    found = history.candidates(campaign, viewer, wanted).order_by("-revision")
    for entry in history.matching(campaign, viewer, wanted, found):
        said = " ".join(history.spoken(entry, event, viewer) for event in entry.events)
        excerpt = _excerpt(emphasis.MARKED.sub(r"\2", said), words)
        url = reverse("history", args=[campaign.id], query={"before": entry.revision + 1})
        yield Hit(kind="log", id=str(entry.revision), title=entry.author, excerpt=excerpt, url=url)


def search(seat: Seat, query: Query) -> Results:
    """Returns one page of results, which holds up to `PAGE_OF_A_KIND` of each kind."""
    words = folded(query.q).split()
    if not words:
        return Results([], None)
    # One more than fits is taken of each kind, to learn whether a next page is needed.
    end = query.skip + PAGE_OF_A_KIND + 1
    pages = islice(_matching_pages(seat, query.q, words), query.skip, end)
    by_kind = [
        [_page_hit(page, readable, words) for page, readable in pages],
        list(islice(_characters(seat, words), query.skip, end)),
        list(islice(_entries(seat, query.q, words), query.skip, end)),
    ]
    hits = [hit for found in by_kind for hit in found[:PAGE_OF_A_KIND]]
    has_more = any(len(found) > PAGE_OF_A_KIND for found in by_kind)
    return Results(hits, query.skip + PAGE_OF_A_KIND if has_more else None)
