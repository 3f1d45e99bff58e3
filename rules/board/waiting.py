"""An encounter *waits* on a lasting map until its fight begins. This module says which of them the party has met."""

from rules.board import maps
from rules.board.board_state import BoardState
from rules.board.standing import board_state_of, is_standing, is_stranger
from rules.core.play import Play
from rules.tracker.state import Encounter


def met_foes(play: Play, board_state: BoardState, encounter: Encounter) -> list[str]:
    """Returns the ids of an encounter's foes whom the party has seen on the map, and who are still standing there."""
    character_ids = []
    for combatant in encounter.combatants:
        character_id = combatant.character
        if combatant.left or combatant.side == "party" or not is_stranger(play[character_id]):
            continue
        if character_id not in board_state.tokens or character_id in board_state.hidden:
            continue
        if not board_state.placement.tokens[character_id].unseen and is_standing(play, character_id):
            character_ids.append(character_id)
    return character_ids


def met_encounters(play: Play, board_state: BoardState) -> list[Encounter]:
    """Returns the secret encounters on a map whose foes have been met. Those with a foe in sight now come first."""
    in_sight = []
    left_behind = []
    for encounter in maps.open_encounters_on(play, board_state.board.id):
        if not encounter.secret or encounter.is_elsewhere or encounter.phase != "preparation":
            continue
        foe_ids = met_foes(play, board_state, encounter)
        if any(board_state.shows(foe_id) for foe_id in foe_ids):
            in_sight.append(encounter)
        elif foe_ids:
            left_behind.append(encounter)
    return in_sight + left_behind


def loose_foes(play: Play, board_state: BoardState) -> list[str]:
    """Returns the ids of the foes in the party's sight who are in no encounter, such as the survivors of a fight."""
    encounters = maps.open_encounters_on(play, board_state.board.id)
    character_ids = []
    for character_id in board_state.tokens:
        character = play[character_id]
        if not is_stranger(character) or board_state.placement.tokens[character_id].peaceful:
            continue
        if character.encounter or any(encounter.find(character_id) for encounter in encounters):
            continue
        is_seen = character_id not in board_state.hidden and board_state.shows(character_id)
        if is_seen and is_standing(play, character_id):
            character_ids.append(character_id)
    return character_ids


def party_to_join(play: Play) -> list[str]:
    """Returns the ids of those of the party who will join the encounter in play, because they stand on its map.

    Anyone whom the GM has taken out of it stays out, and so does anyone who is in another fight.
    """
    fight = play.fight
    if fight.map is None or fight.phase != "preparation":
        return []
    board_state = board_state_of(play)
    if board_state is None:
        return []

    character_ids = []
    for character_id in board_state.party:
        character = play[character_id]
        is_free = not character.encounter and not character.archived
        if is_free and character_id in board_state.tokens and fight.find(character_id) is None:
            character_ids.append(character_id)
    return character_ids
