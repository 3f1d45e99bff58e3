"""Withdraws lines of the log that are no longer true, and puts them back if the withdrawal is undone.

A withdrawn event is replaced by a stub that only the GM reads. The stub holds the event, and the revision that took it.
"""

from collections.abc import Iterable, Iterator

from core import log
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event
from rules.core.secrets.withdrawals import Withdrawal
from rules.core.text import phrase

STUB = "line_withdrawn"


def _withdrawals(events: Iterable[Event]) -> list[Withdrawal]:
    return [Withdrawal.model_validate(event.values["withdraws"]) for event in events if "withdraws" in event.values]


def _rewrite(entry: Entry, events: list[Event]) -> None:
    entry.tell(events)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "channel", "edition"])


def _stub(campaign: Campaign, event: Event, revision: int) -> Event:
    what = phrase(campaign.game.words.events[event.code], **event.values)
    values = {"what": what, "by_revision": revision, "event": event.model_dump(mode="json", exclude_defaults=True)}
    return Event(code=STUB, values=values, readers=GM_ONLY)


def _standing(campaign: Campaign, code: str, after: int, before: int) -> Iterator[Entry]:
    """Yields the actions between two revisions that have an event with this code and are not undone, newest first."""
    entries = campaign.entries.filter(revision__gt=after, revision__lt=before, kind=Entry.Kind.ACTION)
    for entry in entries.filter(events__icontains=f'"{code}"').defer("before").order_by("-revision"):
        if not entry.undone and any(event["code"] == code for event in entry.events):
            yield entry


def _withdraw_lines(campaign: Campaign, revision: int, withdrawal: Withdrawal) -> None:
    beginning = next(_standing(campaign, withdrawal.since, 0, revision), None)
    for code in withdrawal.codes:
        for entry in _standing(campaign, code, beginning.revision if beginning else 0, revision):
            events = log.stored_events(entry)
            for place, event in enumerate(events):
                if event.code == code and withdrawal.is_about(event):
                    events[place] = _stub(campaign, event, revision)
                    _rewrite(entry, events)


def withdraw(campaign: Campaign, revision: int, events: Iterable[Event]) -> bool:
    """Withdraws the lines that the events of one revision name. Returns whether they named any."""
    withdrawals = _withdrawals(events)
    for withdrawal in withdrawals:
        _withdraw_lines(campaign, revision, withdrawal)
    return bool(withdrawals)


def _put_back(campaign: Campaign, revision: int) -> None:
    for entry in campaign.entries.filter(revision__lt=revision, events__icontains=f'"{STUB}"').defer("before"):
        events = log.stored_events(entry)
        for place, event in enumerate(events):
            if event.code == STUB and event.values["by_revision"] == revision:
                events[place] = Event.model_validate(event.values["event"])
                _rewrite(entry, events)


def follow_undo(campaign: Campaign, revisions: list[int], redo: bool) -> None:
    """Puts back the lines that some undone actions had withdrawn or, after a redo, withdraws them again."""
    actions = campaign.entries.filter(revision__in=revisions, events__icontains='"withdraws"')
    for action in actions.defer("before").order_by("revision"):
        if redo:
            withdraw(campaign, action.revision, log.events_of(action))
        else:
            _put_back(campaign, action.revision)
