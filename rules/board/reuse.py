"""This module looks after a board when its encounter is closed, and when that encounter is used again."""

from rules.board import room
from rules.board.maps import map_in_play
from rules.board.memory import is_watched
from rules.board.placement import Placement
from rules.board.standing import require_board_state
from rules.board.state import Board
from rules.board.token_commands import put_tokens
from rules.core.play import Play


def close_placement(play: Play) -> None:
    """Marks a quick map's placement as closed, so that it is no longer loaded with every request."""
    stored = map_in_play(play)
    if stored is not None and not stored.is_lasting:
        play.others[stored.placement.id] = stored.placement.but(closed=True)


def tokens_at_their_starts(placement: Placement) -> Placement:
    """Returns a placement with each token where it was first put, and with no door swung and nothing explored."""
    tokens = {}
    for character_id, token in placement.tokens.items():
        tokens[character_id] = token.but(cell=token.start or token.cell)
    return placement.but(tokens=tokens, swung=(), swung_as_seen=(), explored=0)


def copy_board_to_encounter(play: Play, old_board: Board, old_placement: Placement) -> None:
    """Gives the encounter in play a copy of another's board, with the tokens of the combatants that it has."""
    # The copy may be played by anyone, so it has only what the whole table knew.
    old_board = old_board.as_known_to(None).with_knowledge_by_group({})
    old_placement = old_placement.as_known_to(None).with_knowledge_by_group({})
    tokens = {}
    for character_id, token in old_placement.tokens.items():
        if play.fight.find(character_id):
            tokens[character_id] = token.but(hidden=False, unseen=False)
    board = old_board.but(id=play.dice.new_id(), name=None, archived=False, recollection=None)
    placement = old_placement.but(
        id=play.dice.new_id(), encounter=play.fight.id, board=board.id, closed=False, tokens=tokens
    )
    play.others[board.id] = board
    play.others[placement.id] = placement


def restock_map(play: Play, foe_ids: list[str], old_placement: Placement) -> None:
    """Puts new foes on the lasting map in play, as near as there is room to where an old placement has them.

    A foe that the party would see there is left for the GM to place, since its encounter must stay a secret.
    """
    board_state = require_board_state(play)
    old_tokens = old_placement.for_board(board_state.board).tokens
    watched = board_state.in_sight if is_watched(play) else 0
    occupied = board_state.area_of_all_but()
    destinations = {}
    for foe_id in foe_ids:
        if foe_id not in old_tokens or not board_state.is_on_board(old_tokens[foe_id].cell):
            continue
        place = room.place_near(board_state, old_tokens[foe_id].cell, board_state.size_of(foe_id), occupied)
        if place is None or board_state.area_of(foe_id, at=place) & watched:
            continue
        destinations[foe_id] = place
        occupied |= board_state.area_of(foe_id, at=place)
    if destinations:
        put_tokens(play, board_state, destinations)
