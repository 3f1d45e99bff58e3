"""One search over pages, characters and the log. It looks for substrings, since Chinese has no spaces to split on."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

from django.urls import reverse
from pydantic import BaseModel, Field

from campaigns.journal import links, reading
from campaigns.logbook import history
from campaigns.logbook.matching import folded, might_hold
from campaigns.membership.seats import Seat
from rules.base import Line, View
from rules.text import say
from sheets import notes
from sheets.models import Note

MOST_OF_A_KIND = 50
AROUND = 40


class Query(BaseModel):
    q: Annotated[Line, Field(description="All of its words must be found.")] = ""


class Hit(View):
    kind: Literal["page", "character", "log"]
    id: str
    title: str
    excerpt: str
    url: str


def _excerpt(text: str, words: list[str]) -> str:
    start = max(0, folded(text).find(words[0]) - AROUND)
    end = start + 2 * AROUND + len(words[0])
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


def _pages(seat: Seat, typed: str, words: list[str]) -> Iterator[Hit]:
    pages, body = reading.visible(seat.campaign, seat.viewer), reading.body_field(seat.viewer)
    for word in history.searchable(typed):
        pages = pages.filter(might_hold(word, "title", "tags", body))
    for page in pages.iterator(chunk_size=20):
        text = links.as_words(getattr(page, body))
        # Only the GM finds a page by the title behind a link's label.
        searched = folded(f"{page.title} {page.tags} {text} {page.body if seat.viewer.gm else ''}")
        if not all(word in searched for word in words):
            continue
        excerpt = _excerpt(text, words)
        yield Hit(kind="page", id=page.id, title=page.title, excerpt=excerpt, url=reverse("page", args=[page.id]))


def _characters(seat: Seat, typed: str, words: list[str]) -> Iterator[Hit]:
    viewer, stored = seat.viewer, Note.objects.filter(character__campaign=seat.campaign)
    written = {(note.character_id, note.kind): note.text for note in stored}
    for character in (each for shelf in ("party", "npcs") for each in seat.snapshot.shelf(shelf) if viewer.knows(each)):
        lists = character.sheet.lists() if viewer.reads(character) else []
        texts = [
            written.get((character.id, kind), "") for kind in notes.KINDS if notes.may_read(viewer, character, kind)
        ]
        texts += [say(row.name, viewer.language) for name in lists for row in getattr(character.sheet, name)]
        text = " ".join(filter(None, texts))
        if all(word in folded(f"{character.name} {text}") for word in words):
            url = reverse("character", args=[character.id])
            yield Hit(kind="character", id=character.id, title=character.name, excerpt=_excerpt(text, words), url=url)


def _entries(seat: Seat, typed: str, words: list[str]) -> Iterator[Hit]:
    campaign, viewer, wanted = seat.campaign, seat.viewer, history.Filter(q=typed)
    found = history.candidates(campaign, viewer, wanted).order_by("-revision")
    for entry in history.matching(campaign, viewer, wanted, found):
        excerpt = _excerpt(" ".join(history.spoken(entry, event, viewer) for event in entry.events), words)
        url = reverse("history", args=[campaign.id], query={"before": entry.revision + 1})
        yield Hit(kind="log", id=str(entry.revision), title=entry.author, excerpt=excerpt, url=url)


def search(seat: Seat, text: str) -> list[Hit]:
    words = folded(text).split()[:10]
    sources = (_pages, _characters, _entries) if words else ()
    return [hit for source in sources for hit in islice(source(seat, text, words), MOST_OF_A_KIND)]
