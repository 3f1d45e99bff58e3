"""Turns the groups that an event is for into its readers.

The rules say only which groups are told, in `Event.apart`. Who is in them is looked up here, once, as the event is
logged. So someone who comes to a group later reads nothing from before.
"""

from collections.abc import Collection, Iterable

from core.models import Role
from core.storage.snapshot import Snapshot
from rules.core.events import Event, Readers, widest


def members_of(snapshot: Snapshot, group_ids: Collection[str]) -> tuple[str, ...]:
    """Returns the ids of the players and spectators who are in any of these groups."""
    user_ids = []
    for member in snapshot.members:
        if member.role != Role.GM and set(snapshot.groups_of(member.user_id)).intersection(group_ids):
            user_ids.append(member.user_id)
    return tuple(sorted(user_ids))


def readers_in(snapshot: Snapshot, group_id: str | None) -> Readers:
    """Returns who is told what happens in a group. With no group, that is everyone."""
    if group_id is None:
        return None
    return members_of(snapshot, [group_id])


def keep_apart(snapshot: Snapshot, events: Iterable[Event], sender: tuple[str, ...] = ()) -> list[Event]:
    """Returns the events, with each public one kept to its groups and to the player who is its `sender`.

    An event that has readers of its own, such as a whisper, is meant for just those, and belongs to no group.
    """
    kept = []
    for event in events:
        if event.apart is None:
            kept.append(event)
        elif event.readers is None:
            readers = widest(members_of(snapshot, event.apart.groups), sender)
            kept.append(event.but(readers=readers))
        else:
            kept.append(event.but(apart=None))
    return kept
