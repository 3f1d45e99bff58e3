"""This module brings the token of someone who joins a group from another map to where that group stands.

It leaves a token for the GM to place if there is a fight at either end, nobody to stand beside, or no room.
"""

from rules.board import maps, room, ways_out
from rules.board.cells import Cell
from rules.board.standing import board_state_for
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.core.stage.state import Stage


def _place_beside_party(play: Play, map_id: str, character_id: str) -> Cell | None:
    """Returns a free place near one of the party, or None if there is none or the character is on the map already."""
    stored = maps.find_map(play, map_id)
    if stored is None or maps.is_fought_on(play, map_id):
        return None
    board_state = board_state_for(play, stored)
    host_ids = [member_id for member_id in ways_out.party_on(play, board_state) if member_id in board_state.watchers]
    if not host_ids or character_id in board_state.tokens:
        return None
    size = play[character_id].token_size
    return room.place_near(board_state, board_state.tokens[host_ids[0]], size, board_state.area_of_all_but())


def bring_along(play: Play, character_id: str, earlier_stage: Stage) -> None:
    """Moves a token from the map that its earlier group was shown to the one that the play's group is."""
    stage = get_stage(play)
    source = maps.find_map(play, earlier_stage.whereabouts.get(character_id, earlier_stage.map))
    if source is None or stage.map is None or source.board.id in stage.all_maps:
        return
    if character_id not in board_state_for(play, source).tokens or ways_out.is_fighting(play, character_id):
        return
    place = _place_beside_party(play, stage.map, character_id)
    if place is None:
        return
    play.map_id = source.board.id
    token = ways_out.take_off(play, character_id)
    assert token
    play.map_id = stage.map
    ways_out.arrive(play, character_id, token, place)
