"""This module says which NPCs are on a map that the players are shown, at a place where the party cannot see them."""

from rules.board import maps
from rules.board.board_state import BoardState
from rules.board.standing import board_state_for
from rules.characters import Character
from rules.core.play import Play


def is_out_of_sight(board_state: BoardState, character: Character) -> bool:
    """Returns whether a map keeps an outsider from the party's sight. Under fog, that includes one who has no token."""
    if character.id in board_state.party:
        return False
    if character.id in board_state.hidden:
        return True
    has_fog = board_state.board.fog or board_state.board.covered != 0
    return has_fog and not board_state.shows(character.id)


def _ids_in_fights_without_a_map(play: Play) -> set[str]:
    character_ids: set[str] = set()
    for fight in play.encounters.values():
        stored = maps.find_map(play, maps.map_id_of(play, fight))
        if fight.running and not fight.is_elsewhere and (stored is None or not stored.board.in_use):
            character_ids.update(combatant.character for combatant in fight.combatants if not combatant.left)
    return character_ids


def ids_by_sight(play: Play) -> tuple[set[str], set[str]]:
    """Returns the ids of those on the shown maps whom the party sees, and then of those whom it does not."""
    in_sight = set()
    out_of_sight = set()
    for placement in maps.placements_in(play):
        stored = maps.find_map(play, placement.board)
        if stored is None or placement.closed or not stored.board.in_use or not maps.is_shown(play, stored):
            continue
        board_state = board_state_for(play, stored)
        for character_id in board_state.figures:
            if is_out_of_sight(board_state, play[character_id]):
                out_of_sight.add(character_id)
            elif character_id in board_state.tokens:
                in_sight.add(character_id)
    if not out_of_sight:
        return in_sight, out_of_sight
    # Someone may have a token on one map, and be met on another or on none.
    return in_sight, out_of_sight - in_sight - _ids_in_fights_without_a_map(play)
