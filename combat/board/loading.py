"""This module says which records make up a map, so that they are loaded and rewound together."""

from collections.abc import Mapping

from core.storage.kinds import collection_on
from core.storage.snapshot import Snapshot
from rules.board.placement import Placement, Trail
from rules.board.state import Board
from rules.characters import Character
from rules.core.base import Frozen
from rules.tracker.state import Encounter


def quick_placements(snapshot: Snapshot, with_closed: bool) -> list[Placement]:
    """Returns the placements of quick maps. Those of open encounters come with every request, and cost no query."""
    placements = list(snapshot.collection("placements"))
    if with_closed:
        placements += snapshot.collection("put_away")
    return placements


def map_ids_of(snapshot: Snapshot, encounters: list[Encounter]) -> list[str]:
    """Returns the ids of the maps that these encounters stand on."""
    if not encounters:
        return []
    map_ids = [encounter.map for encounter in encounters if encounter.map]
    encounter_ids = {encounter.id for encounter in encounters}
    with_closed = any(encounter.phase == "closed" for encounter in encounters)
    for placement in quick_placements(snapshot, with_closed):
        if placement.encounter in encounter_ids:
            map_ids.append(placement.board)
    return map_ids


def _placement_of(snapshot: Snapshot, map_id: str) -> Placement | None:
    for collection in (collection_on(map_id), "placements", "put_away"):
        for state in snapshot.collection(collection):
            if isinstance(state, Placement) and state.board == map_id:
                return state
    return None


def _encounters_on(snapshot: Snapshot, placement: Placement) -> list[Encounter]:
    """Returns a quick map's own encounter, or the open encounters that stand on a lasting map."""
    if placement.encounter:
        return list(snapshot.load([placement.encounter], Encounter).values())
    return [encounter for encounter in snapshot.collection("encounters") if encounter.map == placement.board]


def _states_of_map(snapshot: Snapshot, board: Board) -> dict[str, Frozen]:
    """Returns a map's own states, the encounters that stand on it, and everyone who is on it or in one of those."""
    placement = _placement_of(snapshot, board.id)
    if placement is None:
        return {}
    states: dict[str, Frozen] = {board.id: board, placement.id: placement}
    for state in snapshot.collection(collection_on(board.id)):
        states[state.id] = state

    character_ids = list(placement.tokens)
    for encounter in _encounters_on(snapshot, placement):
        states[encounter.id] = encounter
        character_ids += [combatant.character for combatant in encounter.combatants]
    states.update(snapshot.load(character_ids, Character))
    return states


def maps_for(snapshot: Snapshot, loaded: Mapping[str, Frozen]) -> dict[str, Frozen]:
    """Returns all the states of each map that is among the `loaded` states, or that an encounter there stands on."""
    map_ids = []
    encounters = []
    for state in loaded.values():
        if isinstance(state, Board):
            map_ids.append(state.id)
        elif isinstance(state, Encounter):
            encounters.append(state)
    map_ids += map_ids_of(snapshot, encounters)

    states: dict[str, Frozen] = {}
    for board in snapshot.load(map_ids, Board).values():
        states.update(_states_of_map(snapshot, board))
    return states


def rewound_with(snapshot: Snapshot, state: Placement | Trail) -> list[str]:
    """Returns the keys of all that play has done on the same map, and of the fight that it belongs to."""
    keys = [other.id for other in snapshot.collection(collection_on(state.board))]
    placement = _placement_of(snapshot, state.board)
    if placement is not None:
        keys.append(placement.id)
        for encounter in _encounters_on(snapshot, placement):
            # An encounter that only waits on a lasting map has no part in what happens there.
            if placement.encounter or encounter.running:
                keys.append(encounter.id)
    return keys
