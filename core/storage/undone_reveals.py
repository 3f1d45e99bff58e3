"""Takes lines of the log away from the players when an undo makes what they name a secret again.

For example, the GM reveals a foe by mistake and undoes that. The GM still reads the lines. A redo gives them back.
If only a rename is undone, the players still know the NPC. They keep its lines, under its earlier name.
"""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet

from core import log
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event
from rules.core.secrets.reveals import REVEALS, Secrets

NOTICE = "taken_back"
"""This is the code of the event that the players read in place of the undo's own line."""

FIRST_FORMAT_THAT_TAKES_BACK = 3


def take_back(entries: QuerySet[Entry], undo_revision: int, targets: list[int], secrets: Secrets) -> set[int]:
    """Hides every line that tells a secret, from the first of the undone revisions on.

    Returns the revisions of the actions of which something has been hidden.
    """
    hidden_revisions: set[int] = set()
    renamed_revisions: set[int] = set()
    for entry in _entries_from(entries, min(targets)):
        if entry.kind != Entry.Kind.ACTION:
            # An earlier undo or redo quotes its actions as they were, so it is hidden if one of them has changed.
            if hidden_revisions.intersection(entry.targets) or renamed_revisions.intersection(entry.targets):
                _hide_events(entry, undo_revision, _is_quotation)
            continue

        if entry.revision not in targets:
            is_renamed = _rewrite_events(entry, lambda event: secrets.with_earlier_names(event, undo_revision))
            if is_renamed:
                renamed_revisions.add(entry.revision)

        if entry.revision in targets:
            tells_secret = secrets.are_told_by_target
        elif entry.undone:
            tells_secret = secrets.are_told_by_undone
        else:
            tells_secret = secrets.are_told_by_standing
        if _hide_events(entry, undo_revision, tells_secret):
            hidden_revisions.add(entry.revision)
    return hidden_revisions


def give_back(campaign: Campaign, undo: Entry) -> None:
    """Gives the players the lines and the names that an undo took from them, now that its actions are redone."""
    for entry in _entries_from(campaign.entries.all(), min(undo.targets)):
        _rewrite_events(entry, lambda event: event.with_names_from_before(undo.revision))
        old_events = log.stored_events(entry)
        new_events = [event.given_back_from(undo.revision) for event in old_events]
        if new_events != old_events:
            log.save_events(entry, new_events)


def take_back_old_reveals(entries: QuerySet[Entry]) -> None:
    """Hides the reveals that were undone before format 3, and the lines that quote them.

    A migration calls this with its own copy of the model, so nothing that it reaches may use a method of `Entry`.
    """
    old_undos = entries.filter(kind=Entry.Kind.UNDO, in_force=True, format__lt=FIRST_FORMAT_THAT_TAKES_BACK)
    undo_by_target: dict[int, int] = {}
    for undo_revision, targets in old_undos.values_list("revision", "targets"):
        for target in targets:
            undo_by_target[target] = undo_revision
    if not undo_by_target:
        return

    hidden_revisions: set[int] = set()
    for entry in _entries_from(entries, min(undo_by_target)):
        if entry.revision in undo_by_target and _hide_events(entry, undo_by_target[entry.revision], _is_reveal):
            hidden_revisions.add(entry.revision)
        for target in hidden_revisions.intersection(entry.targets):
            _hide_events(entry, undo_by_target[target], _is_quotation)


def _is_reveal(event: Event) -> bool:
    return event.code in REVEALS and event.readers != GM_ONLY


def _is_quotation(event: Event) -> bool:
    """Returns whether an event of an undo or a redo quotes an action, as all but the players' notice do."""
    return event.code != NOTICE


def _entries_from(entries: QuerySet[Entry], revision: int) -> Iterator[Entry]:
    return log.each_to_rewrite(entries.filter(revision__gte=revision))


def _rewrite_events(entry: Entry, rewrite: Callable[[Event], Event]) -> bool:
    """Rewrites each of an entry's events. Returns whether any of them has changed."""
    old_events = log.stored_events(entry)
    new_events = []
    for event in old_events:
        if event.code == "retracted" and "code" in event.details:
            # The line itself waits in the details, and may be put back.
            line = rewrite(Event.model_validate(event.details))
            new_events.append(event.but(details=log.stored_form(line)))
        else:
            new_events.append(rewrite(event))
    if new_events == old_events:
        return False
    log.save_events(entry, new_events)
    return True


def _hide_events(entry: Entry, undo_revision: int, tells_secret: Callable[[Event], bool]) -> bool:
    """Hides those of an entry's events that tell a secret. Returns whether any of them had been for the players."""
    old_events = log.stored_events(entry)
    new_events = []
    for event in old_events:
        if tells_secret(event):
            new_events.append(event.taken_back_by(undo_revision))
        else:
            new_events.append(event)
    if new_events == old_events:
        return False
    log.save_events(entry, new_events)
    return True
