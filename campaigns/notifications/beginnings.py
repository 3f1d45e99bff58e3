"""Finds the entry of the log with which a wait began.

Nothing is stored when a wait begins, so a command pays nothing for this. An entry that has been undone is passed over,
so a wait that an undo brings back has the same beginning as before.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from campaigns.notifications.waits import Wait
from core import log
from core.models import Entry
from core.storage import formats
from core.storage.snapshot import Snapshot
from rules.core.events import Event

ENTRIES_AT_ONCE = 10


@dataclass(frozen=True)
class Beginning:
    """This is when a wait began, and whether the whole table was told."""

    revision: int
    at: datetime
    public: bool


def _changes(snapshot: Snapshot) -> QuerySet[Entry]:
    """Returns the changes that are in force, newest first."""
    return Entry.objects.filter(campaign=snapshot.campaign, in_force=True, kind=log.ACTION).order_by("-revision")


def _opening_codes(snapshot: Snapshot, wait: Wait) -> tuple[str, ...]:
    """Returns the codes of the events that can begin a wait of this sort."""
    if wait.what == "turn":
        return ("turn_began",)
    if wait.what == "declaration":
        return ("round_began",)
    if wait.what == "check":
        return ("check_called", "check_asked")
    assert snapshot.game.card_table
    return snapshot.game.card_table.opening_events


def _names(event: Event, character_id: str) -> bool:
    return any(isinstance(value, dict) and value.get("id") == character_id for value in event.values.values())


def _began(wait: Wait, entry: Entry, event: Event) -> bool:
    """Returns whether an event with one of the opening codes began this very wait."""
    if wait.what == "declaration":
        return wait.encounter in entry.stamps
    if wait.what == "check":
        # The event does not have the call's id, so this looks for the change that gave it to the character.
        earlier_state = formats.unpack(entry.before).get(wait.character)
        return earlier_state is not None and f'"{wait.call}"' not in earlier_state
    return _names(event, wait.character)


def beginning_of(snapshot: Snapshot, wait: Wait) -> Beginning:
    """Returns how a wait began. One that came with a demo or an import is as old as its campaign, and not public."""
    codes = _opening_codes(snapshot, wait)
    has_a_code = Q()
    for code in codes:
        has_a_code |= Q(events__icontains=code)

    for entry in _changes(snapshot).filter(has_a_code).iterator(ENTRIES_AT_ONCE):
        for event in reversed(log.events_of(entry)):
            if event.code in codes and _began(wait, entry, event):
                return Beginning(entry.revision, entry.at, public=event.readers is None)
    return Beginning(0, snapshot.campaign.created, public=False)


def waiting_since(snapshot: Snapshot, wait: Wait) -> datetime:
    """Returns since when a character has been able to act. It may tell of a secret, so it is only for the GM."""
    if wait.what == "declaration" and wait.encounter:
        # Characters declare one after another, so this one has been due only since the fight last changed.
        last_change = _changes(snapshot).filter(revision=snapshot.records[wait.encounter].stamp).first()
        if last_change:
            return last_change.at
    return beginning_of(snapshot, wait).at
