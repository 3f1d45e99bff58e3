"""This module finds a map's states in a play, and says whether the players may look at it.

A map is of one of two sorts. A *quick* map is laid for one encounter, and only that encounter's combatants stand on it.
A *lasting* map belongs to the campaign. Anyone may stand on it, and so may any number of encounters.
A quick map becomes a lasting one as soon as the GM uses it on its own.
"""

from typing import NamedTuple

from rules.board.placement import Placement, Trail
from rules.board.state import Board
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.tracker.state import Encounter


class StoredMap(NamedTuple):
    """These are the states in which one map is stored."""

    board: Board
    placement: Placement
    trails: tuple[Trail, ...]

    @property
    def is_lasting(self) -> bool:
        return self.placement.encounter is None


def placements_in(play: Play) -> list[Placement]:
    """Returns the placement of every map that has been loaded."""
    return [state for state in play.others.values() if isinstance(state, Placement)]


def find_map(play: Play, map_id: str | None) -> StoredMap | None:
    """Returns the map with this id, even if the GM has removed it, or None if there is none."""
    board = play.others.get(map_id or "")
    if not isinstance(board, Board):
        return None

    placement = None
    trails = []
    for state in play.others.values():
        if isinstance(state, Placement) and state.board == map_id:
            placement = state
        elif isinstance(state, Trail) and state.board == map_id:
            trails.append(state)
    if placement is None:
        return None
    return StoredMap(board, placement, tuple(trails))


def map_id_of(play: Play, encounter: Encounter) -> str | None:
    """Returns the id of the lasting map that an encounter stands on, or else of its quick one, or else None."""
    if encounter.map:
        return encounter.map
    for state in play.others.values():
        if type(state) is Placement and state.encounter == encounter.id:
            return state.board
    return None


def map_in_play(play: Play) -> StoredMap | None:
    """Returns the map of the encounter in play or, outside any encounter, the map that the command was sent to."""
    map_id = play.map_id
    if play.encounter_id:
        map_id = map_id_of(play, play.fight)
    return find_map(play, map_id) if map_id else None


def open_encounters_on(play: Play, map_id: str) -> list[Encounter]:
    """Returns the encounters that stand on a map and are not closed."""
    encounters = []
    for encounter in play.encounters.values():
        if encounter.phase != "closed" and map_id_of(play, encounter) == map_id:
            encounters.append(encounter)
    return encounters


def is_fought_on(play: Play, map_id: str) -> bool:
    """Returns whether a fight is running on a map. Another group's does not count."""
    return any(encounter.running and not encounter.is_elsewhere for encounter in open_encounters_on(play, map_id))


def is_on_stage(play: Play, map_id: str) -> bool:
    """Returns whether the GM has put a map on the players' screens to be explored, or a way out has led there."""
    return map_id in get_stage(play).maps


def is_visited(play: Play, map_id: str) -> bool:
    """Returns whether a map is on the stage for anyone, even if only for the player of someone who is hiding there."""
    return map_id in get_stage(play).all_maps


def is_shown(play: Play, stored: StoredMap) -> bool:
    """Returns whether the players may look at a map. It is on the stage, or under an encounter that is no secret."""
    if stored.placement.encounter:
        own_encounter = play.encounters.get(stored.placement.encounter)
        return own_encounter is not None and not own_encounter.secret and own_encounter.is_known_to(play.by)
    if is_on_stage(play, stored.board.id):
        return True
    return any(not encounter.secret for encounter in open_encounters_on(play, stored.board.id))


def is_open_to_viewer(play: Play, stored: StoredMap) -> bool:
    """Returns whether the sender or viewer may look at a map. A player may follow their own character who hides."""
    if play.by.gm or is_shown(play, stored):
        return True
    own_ids = [character.id for character in play.characters.values() if play.by.controls(character)]
    return stored.board.id in get_stage(play).maps_with(own_ids)


def groups_shown(play: Play, stored: StoredMap) -> list[str]:
    """Returns the ids of the groups of a split party that may look at a map."""
    group_ids = []
    for group_id in play.groups.ids:
        with play.in_group(group_id):
            if is_shown(play, stored):
                group_ids.append(group_id)
    return group_ids
