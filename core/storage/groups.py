"""Turns the groups that an event is for into its readers.

The rules say only which groups are told, in `Event.apart`. Who is in them is looked up here, once, as the event is
logged. So someone who comes to a group later reads nothing from before.
"""

from collections.abc import Collection, Iterable

from core.models import Role
from core.storage.kinds import collection_on
from core.storage.snapshot import Snapshot
from rules.core.events import Event, Readers, narrowest, widest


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
    """Returns the events, each kept to its groups and to the player who is its `sender`."""
    return [_kept_apart(snapshot, event, sender) for event in events]


def _kept_apart(snapshot: Snapshot, event: Event, sender: tuple[str, ...]) -> Event:
    if event.apart is None:
        return event
    if event.values.get("channel") == "whisper":
        # The GM may whisper to anyone, in whichever group.
        return event.but(apart=None)
    present = widest(members_of(snapshot, event.apart.groups), sender)
    if event.readers is None:
        return event.but(readers=present, apart=event.apart.but(readers=present))
    # It is a secret even within its group, and so must never be shared.
    return event.but(readers=narrowest(event.readers, present), apart=None)


def ids_known_apart(snapshot: Snapshot) -> list[str]:
    """Returns the ids of the characters, encounters and maps whose states must follow a change of groups."""
    state_ids = [encounter.id for encounter in snapshot.collection("encounters") if not encounter.secret]
    if not snapshot.campaign.has_split:
        return state_ids
    for group in snapshot.groups.groups:
        state_ids += group.backlog.state_ids
    state_ids += [encounter.id for encounter in snapshot.collection("closed") if encounter.groups]
    for name in ("npcs", "archive", "bin"):
        state_ids += [character.id for character in snapshot.collection(name) if character.apart]
    for board in snapshot.collection("maps") + snapshot.collection("old_maps"):
        if any(state.apart for state in (board, *snapshot.collection(collection_on(board.id)))):
            state_ids.append(board.id)
    return state_ids
