"""Takes lines of the log away from the players when an undo makes what they name a secret again.

The GM still reads those lines, and a redo gives them back.
"""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from core import log
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event, widest
from rules.core.secrets.reveals import REVEALS, Secrets

NOTICE = "taken_back"
"""This is the code of what the players read in place of the undo's own line."""


def _entries_from(entries: QuerySet[Any], revision: int) -> Iterator[Any]:
    # The ids are read first, since SQLite does not keep a running query apart from the updates that follow.
    ids = list(entries.filter(revision__gte=revision).order_by("revision").values_list("id", flat=True))
    for start in range(0, len(ids), log.PAGE):
        yield from entries.filter(id__in=ids[start : start + log.PAGE]).defer("before").order_by("revision")


def _store(entry: Any, events: list[Event]) -> None:
    """Saves new readers. The entry keeps its channel, so that the GM finds it where it was."""
    readers = widest(*(event.readers for event in events))
    entry.events = [event.model_dump(mode="json", exclude_defaults=True) for event in events]
    entry.readers = Entry.EVERYONE if readers is None else " ".join(readers)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "edition"])


def _take(entry: Any, undo: int, tells: Callable[[Event], bool]) -> bool:
    """Takes those of an entry's events that tell a secret. Returns whether the players could read any of them."""
    before = log.stored_events(entry)
    after = [event.taken_back_by(undo) if tells(event) else event for event in before]
    if after == before:
        return False
    _store(entry, after)
    return True


def _is_quotation(event: Event) -> bool:
    return event.code != NOTICE


def take_back(entries: QuerySet[Any], undo: int, targets: list[int], secrets: Secrets) -> set[int]:
    """Takes every line since the first target that tells a secret. Returns the revisions of the actions among them."""
    taken: set[int] = set()
    for entry in _entries_from(entries, min(targets)):
        if entry.kind != Entry.Kind.ACTION:
            if not taken.isdisjoint(entry.targets):
                _take(entry, undo, _is_quotation)
            continue
        if entry.revision in targets:
            tells = secrets.are_told_by_target
        elif entry.undone:
            tells = secrets.are_told_by_undone
        else:
            tells = secrets.are_told_by_standing
        if _take(entry, undo, tells):
            taken.add(entry.revision)
    return taken


def give_back(campaign: Campaign, undo: Entry) -> None:
    """Gives the players the lines that an undo took from them, now that it is redone."""
    for entry in _entries_from(campaign.entries.all(), min(undo.targets)):
        before = log.stored_events(entry)
        after = [event.given_back_from(undo.revision) for event in before]
        if after != before:
            _store(entry, after)


def take_back_old_reveals(entries: QuerySet[Any]) -> None:
    """Takes the reveals that were undone before format 3, and the lines that quote them, from the players."""
    standing_undos = entries.filter(kind=Entry.Kind.UNDO, in_force=True, format__lt=3)
    undo_of: dict[int, int] = {}
    for revision, targets in standing_undos.values_list("revision", "targets"):
        undo_of |= dict.fromkeys(targets, revision)
    if not undo_of:
        return

    taken: set[int] = set()
    for entry in _entries_from(entries, min(undo_of)):
        if entry.revision in undo_of and _take(entry, undo_of[entry.revision], _is_reveal):
            taken.add(entry.revision)
        for target in taken.intersection(entry.targets):
            _take(entry, undo_of[target], _is_quotation)


def _is_reveal(event: Event) -> bool:
    return event.code in REVEALS and event.readers != GM_ONLY
