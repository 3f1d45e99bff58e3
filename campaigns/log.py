"""The log as one viewer may read it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from django.db.models import Q, QuerySet
from pydantic import Field

from campaigns import formats
from campaigns.models import Campaign, Entry
from campaigns.snapshot import Snapshot
from rules.base import View
from rules.characters import Viewer
from rules.events import Event
from rules.text import COMMON_WORDS, Words, fill, say

RECENT = 30
PAGE = 100
REVEALING = {"success", "revealing"}
"""With dice, the values by which a reader can tell that an entry is the GM's to undo."""

Offer = Literal["undo", "rewind", "redo"]


class EventView(View):
    code: str
    text: str = Field(description="In the language of the request.")
    values: dict[str, Any]
    details: dict[str, Any] | None = Field(description="Null where the numbers are not the reader's to know.")


class EntryView(View):
    revision: int
    at: datetime
    author: str
    kind: str
    undone: bool
    entered: bool = Field(description="Its dice were real ones, typed in.")
    private: bool = Field(description="The rest of the table can read none of it.")
    events: tuple[EventView, ...]
    offer: Offer | None = Field(None, description="The way back that a page shows beside it; null in the API.")


def readable(campaign: Campaign, viewer: Viewer) -> QuerySet[Entry]:
    entries = Entry.objects.filter(campaign=campaign)
    if viewer.gm:
        return entries
    public = Q(readers=Entry.EVERYONE)
    return entries.filter(public | Q(readers__contains=viewer.id) if viewer.id else public)


def events_of(entry: Entry) -> list[Event]:
    return [Event.model_validate(formats.upgraded("event", each, entry.format)) for each in entry.events]


def _event(event: Event, viewer: Viewer, words: Words) -> EventView:
    return EventView(
        code=event.code,
        text=fill(words.events[event.code], event.values, viewer.language),
        values=event.values,
        details=event.details if event.details and viewer.among(event.detail_readers) else None,
    )


def show(entry: Entry, viewer: Viewer, words: Words) -> EntryView:
    return EntryView(
        revision=entry.revision,
        at=entry.at,
        author=entry.author_name,
        kind=entry.kind,
        undone=entry.undone,
        entered=entry.entered,
        private=entry.readers != Entry.EVERYONE,
        events=tuple(_event(event, viewer, words) for event in events_of(entry) if viewer.among(event.readers)),
    )


def listed(campaign: Campaign, viewer: Viewer) -> QuerySet[Entry]:
    """Entries that are kept only to answer a retry have no events, and nothing to show."""
    return readable(campaign, viewer).exclude(events=[]).defer("before", "dice", "result")


def working(event: EventView, viewer: Viewer) -> str:
    """A roll in plain text: its dice, its total and its verdict, as far as the viewer may know them."""
    known = {**event.values, **(event.details or {})}
    parts = [f"[{' '.join(str(die['face']) for die in known['dice'])}]"] if known.get("dice") else []
    parts += [f"= {known['total']}"] if "total" in known else []
    if known.get("success") is not None:
        parts.append(
            say(known.get("verdict") or COMMON_WORDS["success" if known["success"] else "failure"], viewer.language)
        )
    return " ".join(parts) if known.get("dice") or "success" in known else ""


def _offers(entries: Iterable[Entry], complete: bool) -> dict[int, Offer]:
    """Judged from the entries that the viewer can read, newest first, so that a button never betrays another."""
    acted: set[str] = set()
    moved: set[str] = set()
    offers: dict[int, Offer] = {}
    for entry in entries:
        if not entry.live:
            continue
        if entry.kind == Entry.Kind.ACTION:
            offers[entry.revision] = "undo" if complete and acted.isdisjoint(entry.stamps) else "rewind"
            acted |= entry.stamps.keys()
        elif entry.kind == Entry.Kind.UNDO and complete and moved.isdisjoint(entry.stamps):
            offers[entry.revision] = "redo"
        if entry.kind != Entry.Kind.REDO:
            moved |= entry.stamps.keys()
    return offers


def recent(snapshot: Snapshot, viewer: Viewer, before: int | None = None, count: int = RECENT) -> list[EntryView]:
    """The newest entries first, each with the way back that the viewer is offered."""
    query = listed(snapshot.campaign, viewer).order_by("-revision")
    entries = list((query if before is None else query.filter(revision__lt=before))[:count])
    offers, views = _offers(entries, complete=before is None), []
    for entry in entries:
        view, offer = show(entry, viewer, snapshot.game.words), offers.get(entry.revision)
        rolled = any(event.values.get("dice") or event.values.keys() & REVEALING for event in view.events)
        own = viewer.plays and entry.author_id == viewer.id and offer != "rewind" and not rolled
        views.append(view.model_copy(update={"offer": offer}) if viewer.gm or own else view)
    return views
