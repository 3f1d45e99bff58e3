"""What a rewind takes: every later change to what an entry touched, to its fight, and to anyone in that fight."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from core.models import Entry
from core.seats import Seat
from core.storage import formats, records
from core.storage.kinds import KINDS
from rules.characters import Character
from rules.core.mentions import mentions
from rules.errors import RuleError
from rules.tracker.state import Encounter

MOST_REWOUND = 500


@dataclass
class Rewind:
    taken: list[Entry] = field(default_factory=list)
    """After the entry itself, oldest first."""
    staying: list[int] = field(default_factory=list)
    """The revisions of the later changes that it leaves."""


def actions_in_force(seat: Seat) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign=seat.campaign, in_force=True, kind=Entry.Kind.ACTION)


def _state_before(seat: Seat, key: str, revision: int) -> Any:
    snapshot = seat.snapshot
    now = snapshot.load([key], object)[key]
    if key not in snapshot.records:
        return None
    changes = actions_in_force(seat).filter(revision__gte=revision, stamps__has_key=key).order_by("revision")
    for before, format in changes.values_list("before", "format").iterator(chunk_size=10):
        states = formats.unpack(before)
        if key in states:
            return records.state_of(snapshot.game, snapshot.records[key].kind, states[key], format)
    return now


def _fight_of(state: Any) -> str | None:
    named = (kind.fight(state) for kind in KINDS.values() if isinstance(state, kind.state))
    return next(filter(None, named), None)


def _company(seat: Seat, state: Any) -> list[str]:
    """A state's fight, a fight's combatants and tokens, or whoever is at the card table."""
    if isinstance(state, Encounter):
        others = seat.snapshot.world(encounters=[state.id]).others
        belonging = [key for key, other in others.items() if _fight_of(other) == state.id]
        return [*(combatant.character for combatant in state.combatants), *belonging]
    if isinstance(state, Character):
        return [state.encounter] if state.encounter else []
    if fight := _fight_of(state):
        return [fight]
    return list(mentions(state))


def _widen(seat: Seat, reach: set[str], entry: Entry) -> None:
    """Judged as things stood at that entry, or a rewind would unmake a character who only joined the fight later."""
    # What the entry made had no company before it. A pack of thousands would otherwise be unpacked for each.
    reach.update(key for key, state in formats.unpack(entry.before).items() if not state)
    waiting = list(entry.stamps)
    while waiting:
        key = waiting.pop()
        if key not in reach:
            reach.add(key)
            waiting += _company(seat, _state_before(seat, key, entry.revision))


def plan(seat: Seat, entry: Entry) -> Rewind:
    rewind, reach = Rewind(), set[str]()
    _widen(seat, reach, entry)
    for later in (
        actions_in_force(seat).filter(revision__gt=entry.revision).order_by("revision").iterator(chunk_size=100)
    ):
        if reach.isdisjoint(later.stamps):
            rewind.staying.append(later.revision)
            continue
        _widen(seat, reach, later)
        rewind.taken.append(later)
        if len(rewind.taken) >= MOST_REWOUND:
            raise RuleError("rewind_too_far", most=MOST_REWOUND)
    return rewind
