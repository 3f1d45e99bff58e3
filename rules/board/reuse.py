"""This module looks after a board when its encounter is closed, and when that encounter is used again."""

from rules.board.maps import map_in_play
from rules.board.state import Board, Placement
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
    tokens = {}
    for character_id, token in old_placement.tokens.items():
        if play.fight.find(character_id):
            tokens[character_id] = token.but(hidden=False, unseen=False)
    board = old_board.but(id=play.dice.new_id(), name=None, recollection=None)
    placement = old_placement.but(
        id=play.dice.new_id(), encounter=play.fight.id, board=board.id, closed=False, tokens=tokens
    )
    play.others[board.id] = board
    play.others[placement.id] = placement
