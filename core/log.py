"""The log as one viewer may read it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from django.db.models import Q, QuerySet
from pydantic import Field

from core.markup import scene_text
from core.models import Campaign, Entry
from core.storage import formats, log_lines
from core.storage.log_lines import Line
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View
from rules.core.channels import SPOKEN, TALK
from rules.core.events import Event
from rules.core.looks import Look, Voice
from rules.core.text import COMMON_WORDS, Language, Words, fill, say

RECENT = log_lines.RECENT
PAGE = 100
REVEALING = {"success", "revealing", "cards"}
"""With dice, the values by which a reader can tell that an entry is the GM's to undo."""
ACTION, UNDO, REDO = Entry.Kind.values

Offer = Literal["undo", "rewind", "redo"]


class EventView(View):
    code: str
    text: str = Field(description="In the language of the request.")
    values: dict[str, Any]
    details: dict[str, Any] | None = Field(description="Null where the numbers are not the reader's to know.")

    # A template is slow to find that a key is missing, and most events lack these.
    @property
    def comment(self) -> str:
        return str(self.values.get("comment") or "")

    @property
    def manner(self) -> str:
        return str(self.values.get("manner") or "")

    @property
    def spoken(self) -> bool:
        return self.code in SPOKEN

    def voice(self, author: str) -> Voice:
        name = say(self.values.get("speaker") or author, "en")
        return Voice.of(name, Look.model_validate(self.values.get("look", {})))

    @property
    def dice(self) -> list[dict[str, Any]]:
        return [*(self.values.get("dice") or ()), *((self.details or {}).get("dice") or ())]

    @property
    def has_working(self) -> bool:
        return bool(self.values.get("dice")) or "success" in self.values or "total" in (self.details or ())

    @property
    def steps(self) -> list[dict[str, Any]]:
        return (self.details or {}).get("steps") or []


class EntryView(View):
    revision: int
    at: datetime
    author: str
    kind: str
    undone: bool
    entered: bool = Field(description="Its dice were real ones, typed in.")
    private: bool = Field(description="The rest of the table can read none of it.")
    events: tuple[EventView, ...]
    channel: str = Field("game", description="`main`, `aside`, `whisper`, or `game` for bookkeeping.")
    omitted: bool = Field(False, description="The GM has struck it from the replay.")
    via: str = Field("", description="The bot that acted for its author.")
    mine: bool = Field(False, description="The reader wrote it.")
    offer: Offer | None = Field(None, description="The way back that a page shows beside it; null in the API.")

    @property
    def is_talk(self) -> bool:
        return any(event.code in TALK for event in self.events)


class NextUndo(View):
    revision: int
    what: str


def readable(campaign: Campaign, viewer: Viewer) -> QuerySet[Entry]:
    entries = Entry.objects.filter(campaign=campaign)
    if viewer.gm:
        return entries
    public = Q(readers=Entry.EVERYONE)
    return entries.filter(public | Q(readers__contains=viewer.id) if viewer.id else public)


def events_of(entry: Entry) -> list[Event]:
    return [Event.model_validate(formats.upgraded("event", each, entry.format)) for each in entry.events]


def stored_events(entry: Entry) -> list[Event]:
    """Returns the events without upgrading them, for a rewrite that must leave the entry in its own format."""
    return [Event.model_validate(stored) for stored in entry.events]


def headline(entry: Entry) -> Event | None:
    """The event that an entry is known by: the first of those that have the most readers."""
    events = [event for event in events_of(entry) if event.code != "overridden"]
    return min(events, key=lambda event: (event.readers is not None, not event.readers), default=None)


def _event(event: Event, viewer: Viewer, words: Words) -> EventView:
    event = scene_text.as_read_aloud(event)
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
        channel=entry.channel,
        omitted=entry.omitted,
        via=entry.via,
        mine=viewer.id is not None and entry.author_id == viewer.id,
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
    parts += [f"{term['value']:+d}" for term in known.get("terms", ()) if "total" in known]
    parts += [f"= {known['total']}"] if "total" in known else []
    if known.get("success") is not None:
        parts.append(
            say(known.get("verdict") or COMMON_WORDS["success" if known["success"] else "failure"], viewer.language)
        )
    return " ".join(parts) if known.get("dice") or "success" in known else ""


def _offers(found: Iterable[Line], complete: bool) -> dict[int, Offer]:
    """Judged from the entries that the viewer can read, newest first, so that a button never betrays another."""
    acted: set[str] = set()
    moved: set[str] = set()
    offers: dict[int, Offer] = {}
    for line in found:
        if not line.in_force:
            continue
        if line.kind == ACTION:
            offers[line.revision] = "undo" if complete and acted.isdisjoint(line.stamps) else "rewind"
            acted.update(line.stamps)
        elif line.kind == UNDO and complete and moved.isdisjoint(line.stamps):
            offers[line.revision] = "redo"
        if line.kind != REDO:
            moved.update(line.stamps)
    return offers


def next_to_undo(snapshot: Snapshot) -> Line | None:
    """What the GM's Undo button takes: the latest change, or a roll that came after it and changed nothing."""
    latest = log_lines.latest(snapshot)
    for line in latest:
        bare_roll = line.rolled and not line.stamps and not line.struck
        if line.kind == ACTION and (line.in_force or bare_roll):
            return line
    if len(latest) < 2 * RECENT:
        return None
    return next(iter(log_lines.through(snapshot, log_lines.Window(size=1, changes=True))), None)


def undo_label(entry: Entry, words: Words, language: Language) -> NextUndo | None:
    event = headline(entry)
    if event is None:
        return None
    what = fill(words.events[event.code], event.values, language)
    if "speaker" in event.values:
        what = f"{say(event.values['speaker'] or entry.author_name, language)}: {what}"
    return NextUndo(revision=entry.revision, what=what)


def _readable_lines(snapshot: Snapshot, viewer: Viewer, before: int | None, count: int) -> list[Line]:
    if before is None and count <= RECENT:
        return log_lines.readable(snapshot, viewer, count=count)
    entries = listed(snapshot.campaign, viewer)
    return log_lines.newest(entries if before is None else entries.filter(revision__lt=before), count)


def recent(
    snapshot: Snapshot, viewer: Viewer, before: int | None = None, count: int = RECENT
) -> list[tuple[Line, Offer | None]]:
    """The newest entries in outline, each with the way back that the viewer may be offered."""
    found = _readable_lines(snapshot, viewer, before, count)
    if viewer.gm:
        offers = _offers(found, complete=before is None)
    elif own := {line.revision for line in found if line.author_id == viewer.id and viewer.plays}:
        offers = _offers(found, complete=before is None)
        offers = {revision: offer for revision, offer in offers.items() if revision in own and offer != "rewind"}
    else:
        offers = {}
    return [(line, offers.get(line.revision)) for line in found]


def with_offer(view: EntryView, viewer: Viewer, offer: Offer | None) -> EntryView:
    rolled = any(event.dice or event.values.keys() & REVEALING for event in view.events)
    return view.model_copy(update={"offer": offer}) if viewer.gm or not rolled else view
