"""Undo restores before-images and never replays, so a later fix to the rules cannot rewrite history."""

from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field

from campaigns import formats, log, records
from campaigns.models import Entry
from campaigns.seats import Seat
from campaigns.writes import Receipt, Retry, Write, write
from rules.base import Frozen
from rules.errors import ForbiddenError, MissingError, RuleError
from rules.events import Event
from rules.text import phrase

MOST_REWOUND = 500

Revision = Annotated[int, Field(ge=0, lt=2**31)]


class UndoRequest(Frozen):
    revision: Revision | None = Field(None, description="By default, the latest change. An undo's revision redoes.")
    rewind: bool = Field(False, description="GM only: also undoes the later changes that build on it.")
    seen: Revision | None = Field(None, description="Refuses a rewind that would take anything later than this.")


def _live_actions(seat: Seat) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign=seat.campaign, live=True, kind=Entry.Kind.ACTION)


def find(seat: Seat, revision: int | None) -> Entry:
    if revision is None:
        own = _live_actions(seat) if seat.viewer.gm else _live_actions(seat).filter(author=seat.user)
        entry = own.order_by("-revision").first()
        if entry is None:
            raise RuleError("nothing_to_undo")
    else:
        entry = log.readable(seat.campaign, seat.viewer).filter(revision=revision).first()
        if entry is None:
            raise MissingError
    if not seat.viewer.gm and (entry.author_id != seat.user.id or entry.revealing):
        raise ForbiddenError("undo_not_yours")
    if not entry.live:
        raise RuleError("cannot_undo")
    return entry


def built_on(seat: Seat, entry: Entry) -> list[Entry]:
    """The later changes that must go if this one does, oldest first."""
    touched, later = set(entry.stamps), []
    for each in _live_actions(seat).filter(revision__gt=entry.revision).order_by("revision").iterator():
        if touched & each.stamps.keys():
            touched |= each.stamps.keys()
            later.append(each)
            if len(later) >= MOST_REWOUND:
                raise RuleError("rewind_too_far", most=MOST_REWOUND)
    return later


def _restore(current: Write, entries: list[Entry]) -> None:
    snapshot = current.snapshot
    snapshot.load({key for entry in entries for key in entry.stamps}, object)
    states: dict[str, Frozen | None] = {}
    stamps: dict[str, int] = {}
    for entry in reversed(entries):
        for key, (before, after) in entry.stamps.items():
            # A record still bears the stamp that an entry gave it just when nothing has built on that entry.
            if stamps.get(key, snapshot.records[key].stamp) != after:
                raise RuleError("undo_blocked" if entry.kind == Entry.Kind.ACTION else "cannot_redo")
            stamps[key] = before
        for key, state in formats.unpack(entry.before).items():
            states[key] = records.decode(snapshot.game, snapshot.records[key].kind, state, entry.format)
    current.save(states, stamps)


def _notices(current: Write, entry: Entry, code: str) -> list[Event]:
    """Says what is taken back, quoting the first of its events that has the most readers."""
    events = [event for event in log.events_of(entry) if event.code != "overridden"]
    if entry.kind != Entry.Kind.ACTION:
        return [event.but(code=code) for event in events]
    quoted = sorted(events, key=lambda event: (event.readers is not None, not event.readers))[:1]
    sentences = current.snapshot.game.words.events
    return [Event(code=code, values={"what": phrase(sentences[e.code], **e.values)}, readers=e.readers) for e in quoted]


def _undo(current: Write, request: UndoRequest) -> dict[str, Any]:
    seat = current.seat.as_player()
    entry = find(seat, request.revision)
    entries = [entry]
    if request.rewind and entry.kind == Entry.Kind.ACTION:
        entries += built_on(seat.as_gm(), entry)
        if request.seen is not None and entries[-1].revision > request.seen:
            raise RuleError("rewind_stale")
    _restore(current, entries)

    redo = entry.kind == Entry.Kind.UNDO
    targets = entry.targets or [each.revision for each in entries]
    everything = Entry.objects.filter(campaign=seat.campaign)
    everything.filter(revision=entry.revision).update(live=False)
    everything.filter(revision__in=targets).update(live=redo)
    current.entry.kind, current.entry.targets = Entry.Kind.REDO if redo else Entry.Kind.UNDO, targets
    current.report(event for each in entries for event in _notices(current, each, "redone" if redo else "undone"))
    return {"redone" if redo else "undone": targets}


def undo(seat: Seat, request: UndoRequest, retry: Retry | None = None) -> Receipt:
    return write(seat, lambda current: _undo(current, request), retry)


def rewind_list(seat: Seat, revision: int) -> list[log.EntryView]:
    entry = find(seat.as_gm(), min(revision, 2**31 - 1))
    return [log.show(each, seat.viewer, seat.campaign.game.words) for each in (entry, *built_on(seat, entry))]
