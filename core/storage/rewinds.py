"""Works out which later changes must be undone too when the GM rewinds to an entry.

A rewind takes every later change to what the entry touched, to its fight, and to anyone in that fight. Each change
that it takes can draw in more records in the same way. Changes to anything else stay.
"""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from core.models import Entry
from core.seats import Seat
from core.storage import formats, records
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from rules.characters import Character
from rules.core.mentions import mentions
from rules.errors import RuleError
from rules.tracker.state import Encounter

MOST_REWOUND = 500


@dataclass
class Rewind:
    """The changes that came after an entry, divided by what a rewind to that entry does with them."""

    taken: list[Entry] = field(default_factory=list)
    """These are undone together with the entry. The oldest comes first."""
    staying: list[int] = field(default_factory=list)
    """These are the revisions of the changes that are left as they are."""


def actions_in_force(seat: Seat) -> QuerySet[Entry]:
    """Returns the campaign's entries that changed states and are not undone, leaving out undos and redos."""
    return Entry.objects.filter(campaign=seat.campaign, in_force=True, kind=Entry.Kind.ACTION)


def plan(seat: Seat, entry: Entry) -> Rewind:
    """Returns what a rewind to an entry would take and leave. Raises `RuleError` if it would take too much."""
    rewind = Rewind()
    affected_keys: set[str] = set()
    _add_affected_keys(seat, affected_keys, entry)

    later_entries = actions_in_force(seat).filter(revision__gt=entry.revision).order_by("revision")
    for later_entry in later_entries.iterator(chunk_size=100):
        # An entry's stamps are by the keys of the records that it touched.
        if affected_keys.isdisjoint(later_entry.stamps):
            rewind.staying.append(later_entry.revision)
            continue
        _add_affected_keys(seat, affected_keys, later_entry)
        rewind.taken.append(later_entry)
        if len(rewind.taken) >= MOST_REWOUND:
            raise RuleError("rewind_too_far", most=MOST_REWOUND)
    return rewind


def _add_affected_keys(seat: Seat, affected_keys: set[str], entry: Entry) -> None:
    """Adds the keys of the records that an entry touched, and of all that is linked to those.

    The links are followed as they were before the entry. Otherwise a rewind would undo the creation of a character who
    only joined the fight later.
    """
    # What the entry created had no links before it. Looking for them would unpack a pack of thousands once for each.
    for key, replaced_state in formats.unpack(entry.before).items():
        if not replaced_state:
            affected_keys.add(key)

    keys_to_visit = list(entry.stamps)
    while keys_to_visit:
        key = keys_to_visit.pop()
        if key not in affected_keys:
            affected_keys.add(key)
            state = _state_before(seat, key, entry.revision)
            keys_to_visit += _linked_keys(seat.snapshot, state)


def _state_before(seat: Seat, key: str, revision: int) -> object:
    """Returns the state that a record had just before a revision, or None if it had none."""
    snapshot = seat.snapshot
    present_state = snapshot.load([key], object)[key]
    record = snapshot.records.get(key)
    if record is None:
        return None

    # The first change since then has kept the state that it replaced. An entry that only relied on the record has not.
    entries = actions_in_force(seat).filter(revision__gte=revision, stamps__has_key=key).order_by("revision")
    for packed_states, format in entries.values_list("before", "format").iterator(chunk_size=10):
        replaced_states = formats.unpack(packed_states)
        if key in replaced_states:
            return records.decode(snapshot.game, record.kind, replaced_states[key], format)
    return present_state


def _linked_keys(snapshot: Snapshot, state: object) -> list[str]:
    """Returns the keys of the records that must be rewound together with a state."""
    if isinstance(state, Encounter):
        return _keys_in_fight(snapshot, state)
    if isinstance(state, Character):
        return [state.encounter] if state.encounter else []
    keys = _declared_links(snapshot, state)
    if keys:
        return keys
    # Any other state goes with the characters that it names, such as those who sit at the card table.
    return list(mentions(state))


def _keys_in_fight(snapshot: Snapshot, encounter: Encounter) -> list[str]:
    """Returns the keys of an encounter's characters, and of the states that belong to it, such as its tokens."""
    keys: list[str] = [combatant.character for combatant in encounter.combatants]
    world = snapshot.world(encounters=[encounter.id])
    for key, state in world.others.items():
        if encounter.id in _declared_links(snapshot, state):
            keys.append(key)
    return keys


def _declared_links(snapshot: Snapshot, state: object) -> list[str]:
    """Returns the keys of the records that a state's kind says it is rewound with. Most kinds name none."""
    for kind in KINDS.values():
        if kind.rewound_with and isinstance(state, kind.state):
            return kind.rewound_with(snapshot, state)
    return []
