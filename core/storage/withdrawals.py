"""Withdraws lines of the log that are no longer true, and puts them back if the withdrawal is undone.

The rules ask for this with an event that has a `Withdrawal` among its values, under "withdraws". Each withdrawn event
is replaced by a stub that only the GM reads. The stub holds the event, and the revision that withdrew it.
"""

from collections.abc import Iterable, Iterator

from core import log
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event
from rules.core.secrets.withdrawals import Withdrawal
from rules.core.text import phrase

STUB = "line_withdrawn"


def withdraw(campaign: Campaign, revision: int, events: Iterable[Event]) -> bool:
    """Carries out the withdrawals that the events of one revision ask for. Returns whether they ask for any."""
    has_withdrawals = False
    for event in events:
        if "withdraws" in event.values:
            _withdraw_lines(campaign, revision, Withdrawal.model_validate(event.values["withdraws"]))
            has_withdrawals = True
    return has_withdrawals


def follow_undo(campaign: Campaign, revisions: list[int], is_redo: bool) -> None:
    """Puts back the lines that some undone actions had withdrawn or, after a redo, withdraws them again."""
    actions = campaign.entries.filter(revision__in=revisions, events__icontains='"withdraws"')
    for action in actions.defer("before").order_by("revision"):
        if is_redo:
            withdraw(campaign, action.revision, log.events_of(action))
        else:
            _put_back(campaign, action.revision)


def _withdraw_lines(campaign: Campaign, revision: int, withdrawal: Withdrawal) -> None:
    """Replaces the events that a withdrawal is about. It goes back as far as the latest event with its `since` code."""
    start = _latest_revision_with(campaign, withdrawal.since, before=revision)
    for code in withdrawal.codes:
        for entry in _standing_actions_with(campaign, code, after=start, before=revision):
            events = log.stored_events(entry)
            for index, event in enumerate(events):
                if event.code == code and withdrawal.is_about(event):
                    events[index] = _stub_for(campaign, event, revision)
                    _save_events(entry, events)


def _put_back(campaign: Campaign, revision: int) -> None:
    """Replaces the stubs that one revision has left with the events that they hold."""
    entries = campaign.entries.filter(revision__lt=revision, events__icontains=f'"{STUB}"')
    for entry in entries.defer("before"):
        events = log.stored_events(entry)
        for index, event in enumerate(events):
            if event.code == STUB and event.values["by_revision"] == revision:
                events[index] = Event.model_validate(event.values["event"])
                _save_events(entry, events)


def _latest_revision_with(campaign: Campaign, code: str, before: int) -> int:
    """Returns the revision of the latest action that has an event with this code and is not undone, or else 0."""
    for entry in _standing_actions_with(campaign, code, after=0, before=before):
        return entry.revision
    return 0


def _standing_actions_with(campaign: Campaign, code: str, after: int, before: int) -> Iterator[Entry]:
    """Yields the actions between two revisions that have an event with this code and are not undone, newest first."""
    actions = campaign.entries.filter(revision__gt=after, revision__lt=before, kind=Entry.Kind.ACTION)
    # The database only searches the text of the JSON, so each entry that it finds is checked again here.
    for entry in actions.filter(events__icontains=f'"{code}"').defer("before").order_by("-revision"):
        if not entry.undone and any(event["code"] == code for event in entry.events):
            yield entry


def _stub_for(campaign: Campaign, event: Event, revision: int) -> Event:
    quotation = phrase(campaign.game.words.events[event.code], **event.values)
    values = {"what": quotation, "by_revision": revision, "event": log.stored_form(event)}
    return Event(code=STUB, values=values, readers=GM_ONLY)


def _save_events(entry: Entry, events: list[Event]) -> None:
    """Saves an entry with other events, and with the readers and the channel that follow from them."""
    entry.tell(events)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "channel", "edition"])
