"""Opens what two groups said and rolled apart to each other when they rejoin, and closes it again if that is undone.

Only an event that is `apart` is ever opened, so whispers and secret rolls stay as they are.
"""

from collections.abc import Callable

from django.db.models import Q

from core import log
from core.models import Campaign, Entry
from core.storage.groups import members_of
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen
from rules.core.events import GM_ONLY, Event, Readers, Sharing, narrowest, widest
from rules.core.groups.commands import SHARED


class Meeting(Frozen):
    """Who met at a rejoining. It is kept in the details of its event, so that a redo shares with the same people."""

    group: str
    rest: str
    returning: tuple[str, ...]
    """These members came back with the group."""
    present: Readers
    """These members are together afterwards."""
    whole_party: Readers
    """If the party is whole again, these are its players. What they have all read becomes public."""


def with_meeting(before: Snapshot, event: Event) -> Event:
    """Returns the event of a sharing with its meeting, and any other as it is. `before` still has the two groups."""
    if event.code != SHARED:
        return event
    group_id = event.values["group"]
    rest_id = event.values["rest"]
    present: Readers = members_of(before, [group_id, rest_id])
    whole_party = None
    if len(before.groups.groups) == 2:
        present = None
        players = {user_id for group in before.groups.groups for user_id in group.players}
        whole_party = tuple(sorted(players.intersection(before.players).difference(before.gm_ids)))
    meeting = Meeting(
        group=group_id, rest=rest_id, returning=members_of(before, [group_id]), present=present, whole_party=whole_party
    )
    return event.but(details=meeting.model_dump(mode="json"), detail_readers=GM_ONLY)


def share(campaign: Campaign, revision: int, events: list[Event]) -> bool:
    """Carries out the sharing that the events of one revision tell of. Returns whether they tell of any."""
    meetings = [Meeting.model_validate(event.details) for event in events if event.code == SHARED]
    for meeting in meetings:
        _share(campaign, revision, meeting)
    return bool(meetings)


def follow_undo(campaign: Campaign, revisions: list[int], is_redo: bool) -> None:
    """Takes back what some undone rejoinings had shared or, after a redo, shares it again."""
    if not campaign.has_split:
        return
    actions = campaign.entries.filter(revision__in=revisions, events__icontains=f'"{SHARED}"').defer("before")
    for action in list(actions.order_by("revision" if is_redo else "-revision")):
        if is_redo:
            share(campaign, action.revision, log.events_of(action))
        else:
            _take_back(campaign, action.revision)


def _share(campaign: Campaign, revision: int, meeting: Meeting) -> None:
    names_either = Q(events__icontains=meeting.group) | Q(events__icontains=meeting.rest)
    entries = campaign.entries.filter(names_either, revision__lt=revision)
    # The first entry that names a group is the split that made it.
    left_at = entries.filter(events__icontains=meeting.group).order_by("revision").values_list("revision", flat=True)[0]
    for entry in log.each_to_rewrite(entries):
        _rewrite(entry, _shared, entry.revision > left_at, left_at, revision, meeting)


def _shared(event: Event, is_after_split: bool, left_at: int, revision: int, meeting: Meeting) -> Event:
    """Returns an event with those who had missed it among its readers, if it belongs to this spell apart."""
    apart = event.apart
    if apart is None or _has_been_withdrawn(event):
        return event

    told_to_rest = [sharing.revision for sharing in apart.sharings if sharing.group == meeting.rest]
    rest_learned_it_since = (is_after_split and meeting.rest in apart.groups) or max(told_to_rest, default=0) > left_at
    if meeting.group in apart.groups:
        readers = widest(event.readers, meeting.present)
    elif rest_learned_it_since:
        readers = widest(event.readers, meeting.returning)
    else:
        return event

    if readers is not None and meeting.whole_party is not None and set(readers).issuperset(meeting.whole_party):
        readers = None
    sharing = Sharing(revision=revision, group=meeting.rest, readers=event.readers)
    return event.but(readers=readers, apart=apart.but(readers=readers, sharings=(*apart.sharings, sharing)))


def _has_been_withdrawn(event: Event) -> bool:
    """Returns whether an event has been taken from its readers, by an undo or along with the page that it is from."""
    assert event.apart
    if event.taken_back or event.readers != event.apart.readers:
        return True
    # A table's result that had no readers shows no sign of it when its page becomes secret.
    return event.readers == GM_ONLY and "page" in event.values


def _take_back(campaign: Campaign, revision: int) -> None:
    for entry in log.each_to_rewrite(campaign.entries.filter(events__icontains='"sharings"')):
        _rewrite(entry, _unshared, revision)


def _unshared(event: Event, revision: int) -> Event:
    """Returns an event without the readers that a rejoining gave it, wherever they are kept by now."""
    apart = event.apart
    if apart is None or not apart.sharings or apart.sharings[-1].revision != revision:
        return event
    earlier = apart.sharings[-1].readers
    event = event.but(
        readers=narrowest(event.readers, earlier), apart=apart.but(readers=earlier, sharings=apart.sharings[:-1])
    )
    if event.taken_back:
        event = event.but(taken_back=event.taken_back.but(readers=narrowest(event.taken_back.readers, earlier)))
    if event.details.get("put_away"):
        event = event.but(detail_readers=narrowest(event.detail_readers, earlier))
    return event


def _rewrite(entry: Entry, change: Callable[..., Event], *arguments: object) -> None:
    """Saves an entry with each of its events changed, unless that changes none."""
    old_events = log.stored_events(entry)
    new_events = [change(event, *arguments) for event in old_events]
    if new_events != old_events:
        log.save_events(entry, new_events)
