"""Turns the states of a world to one group's point of view, and back into the form in which they are stored."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules.core.groups.knowledge import COMMON, KnownInParts
from rules.tracker.state import Encounter


def as_known_to(state: Any, group_id: str | None) -> Any:
    """Returns any state as a group knows it or, with None, as the whole table does."""
    if isinstance(state, KnownInParts | Encounter):
        return state.as_known_to(group_id)
    return state


class Viewpoint:
    """Some stored states, and the same states as one group knew them before it changed any."""

    def __init__(self, stored: Mapping[str, Any], group_id: str | None, all_ids: Sequence[str]) -> None:
        self.stored = stored
        self.own_key = group_id or COMMON
        self.keys = (COMMON, *all_ids)
        self.known = {key: as_known_to(state, group_id) for key, state in stored.items()}

    def to_store(self, states: Mapping[str, Any], seen_by_all: bool) -> dict[str, Any]:
        """Returns the states as they are stored. Only this group learns of a change, unless they are `seen_by_all`."""
        present = self.keys if seen_by_all else (self.own_key,)
        stored = {}
        for state_id, state in states.items():
            before = self.known.get(state_id)
            if state is before:
                stored[state_id] = self.stored[state_id]
            elif isinstance(state, KnownInParts):
                stored[state_id] = state.stored_after(before, self.keys, present)
            elif isinstance(state, Encounter) and state.is_elsewhere:
                stored[state_id] = state.but(secret=False)
            else:
                stored[state_id] = state
        return stored
