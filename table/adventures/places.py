"""Puts ready-made characters in the scenes, maps and fights that were prepared with them, once they are offered."""

from typing import Any

from core.storage.snapshot import Snapshot
from rules.board.placement import Placement, Token
from rules.board.state import Board
from rules.core.base import Frozen
from rules.core.stage.state import Scene
from rules.errors import TooLargeError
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


def _has_room(board: Board, placement: Placement, token: Token) -> bool:
    """The GM may have made the map smaller, or put someone else on the cell."""
    column, row = token.cell
    if column >= board.width or row >= board.height:
        return False
    return all(other.cell != token.cell for other in placement.tokens.values())


def _placements(snapshot: Snapshot, arrival: Arrival, offered_ids: set[str]) -> dict[str, Frozen]:
    tokens = arrival.their_places.tokens
    states: dict[str, Frozen] = {}
    for key, placement in snapshot.load(tokens, Placement).items():
        board = snapshot.load([placement.board], Board).get(placement.board)
        if board is None or placement.closed:
            continue
        for character_id, token in tokens[key].items():
            if character_id in offered_ids and _has_room(board, placement, token):
                placement = placement.with_token(character_id, token)
        states[key] = placement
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
    if not states:
        return states

    # What was as it came still counts as such, and so goes when the adventure is taken out.
    digester = Digests([*arrival.digests, *arrival.files])
    digests = dict(arrival.digests)
    for key, before in snapshot.load(states, Frozen).items():
        if digests.get(key) == digester.of_state(before):
            digests[key] = digester.of_state(states[key])
    states[arrival.id] = arrival.but(digests=digests)
    return states
