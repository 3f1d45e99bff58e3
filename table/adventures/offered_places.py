"""Puts ready-made characters in the scenes, maps and fights that were prepared with them, once they are offered."""

from typing import Any

from core.storage.snapshot import Snapshot
from rules.board import cells, footprints, maps, room, standing
from rules.board.maps import StoredMap
from rules.board.placement import Placement, Token
from rules.characters import GM, Character
from rules.core.base import Frozen
from rules.core.play import Play
from rules.core.stage.state import Scene
from rules.errors import RuleError, TooLargeError
from rules.tracker.state import MOST_COMBATANTS, Encounter
from table.adventures.arrivals import Arrival, Digests


def _scenes(snapshot: Snapshot, arrival: Arrival, offered_ids: set[str]) -> dict[str, Frozen]:
    casts = arrival.their_places.casts
    states: dict[str, Frozen] = {}
    for key, scene in snapshot.load(casts, Scene).items():
        cast = list(scene.cast)
        for character_id in casts[key]:
            if character_id in offered_ids and character_id not in cast:
                cast.append(character_id)
        # Validating refuses a cast that has grown too large.
        states[key] = Scene.model_validate(dict(scene) | {"cast": cast})
    return states


def _with_tokens(snapshot: Snapshot, stored: StoredMap, play: Play, tokens: dict[str, Token]) -> Placement:
    """Returns a map's placement with more tokens, each as near to its cell as there is room.

    The GM may have made the map smaller, or put someone else on the cell. Raises RuleError if no room is near.
    """
    board_state = standing.board_state_for(play, stored)
    placement = board_state.placement
    occupied = board_state.area_of_all_but(*tokens)
    characters = snapshot.load(tokens, Character)

    def has_lost_its_cell(character_id: str) -> bool:
        cell = tokens[character_id].cell
        return not board_state.is_on_board(cell) or bool(cells.single(cell) & occupied)

    # Those who must move go last, so that they take nobody else's cell.
    for character_id in sorted(tokens, key=has_lost_its_cell):
        token = tokens[character_id]
        size = characters[character_id].token_size
        place = room.place_near(board_state, room.kept_on_board(board_state, token.cell, size), size, occupied)
        if place is None:
            raise RuleError("no_room_to_stand", count=len(tokens))
        occupied |= footprints.area(place, size)
        placement = placement.with_token(character_id, token.but(cell=place))
    return placement


def _placements(snapshot: Snapshot, arrival: Arrival, offered_ids: set[str]) -> dict[str, Frozen]:
    prepared = arrival.their_places.tokens
    states: dict[str, Frozen] = {}
    for key, placement in snapshot.load(prepared, Placement).items():
        play = snapshot.on_map(placement.board, GM)
        stored = maps.find_map(play, placement.board)
        if stored is None or placement.closed or not stored.board.in_use:
            continue
        tokens = {hero_id: token for hero_id, token in prepared[key].items() if hero_id in offered_ids}
        states[key] = _with_tokens(snapshot, stored, play, tokens)
    return states


def _encounters(snapshot: Snapshot, arrival: Arrival, offered_ids: set[str]) -> dict[str, Frozen]:
    prepared = arrival.their_places.combatants
    states: dict[str, Frozen] = {}
    for key, encounter in snapshot.load(prepared, Encounter).items():
        # A fight that has begun has gone on without them.
        if encounter.phase != "preparation":
            continue
        tracker = snapshot.game.tracker
        assert tracker
        combatants = list(encounter.combatants)
        for content in prepared[key]:
            combatant = tracker.combatant_type.model_validate(content)
            if combatant.character not in offered_ids or encounter.find(combatant.character):
                continue
            if combatant.zone not in encounter.zones:
                combatant = combatant.but(zone=encounter.first_zone)
            combatants.append(combatant)
        if len(combatants) > MOST_COMBATANTS:
            raise TooLargeError("too_many_combatants", most=MOST_COMBATANTS)
        states[key] = encounter.but(combatants=in_order_of_play(combatants))
    return states


def in_order_of_play(combatants: list[Any]) -> tuple[Any, ...]:
    """Returns some combatants by their initiatives, or as they are if one of them has none yet."""
    if all(combatant.initiative for combatant in combatants):
        return tuple(sorted(combatants, key=lambda combatant: combatant.initiative.total, reverse=True))
    return tuple(combatants)


def in_their_places(snapshot: Snapshot, arrival: Arrival, offered_ids: set[str]) -> dict[str, Frozen]:
    """Returns the states that change when these characters are offered, with the arrival's own record."""
    states = _scenes(snapshot, arrival, offered_ids)
    states |= _placements(snapshot, arrival, offered_ids)
    states |= _encounters(snapshot, arrival, offered_ids)

    # What was as it came still counts as such, and so goes when the adventure is taken out.
    digester = Digests([*arrival.digests, *arrival.files])
    digests = dict(arrival.digests)
    for key, before in snapshot.load(states, Frozen).items():
        if digests.get(key) == digester.of_state(before):
            digests[key] = digester.of_state(states[key])
    states[arrival.id] = arrival.but(digests=digests)
    return states
