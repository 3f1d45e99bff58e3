"""A board when its encounter is closed, and when that is used again."""

from rules.board.board_state import states_of
from rules.board.state import Board, Placement
from rules.core.play import Play


def put_away(play: Play) -> None:
    """With its encounter, so that it is no longer read with every request."""
    if states := states_of(play):
        play.others[states[1].id] = states[1].but(closed=True)


def tokens_at_their_starts(placement: Placement) -> Placement:
    """Returns a placement with each token where it was first put, and with no door swung and nothing explored."""
    tokens = {key: token.but(cell=token.start or token.cell) for key, token in placement.tokens.items()}
    return placement.but(tokens=tokens, swung=(), swung_as_seen=(), explored=0)


def lay_again(play: Play, old_board: Board, old_placement: Placement) -> None:
    """Gives a copy of a board and its tokens to an encounter that has just been made from another."""
    board = old_board.but(id=play.dice.new_id())
    tokens = {key: token for key, token in old_placement.tokens.items() if play.fight.find(key)}
    placement = old_placement.but(
        id=play.dice.new_id(), encounter=play.fight.id, board=board.id, closed=False, tokens=tokens
    )
    play.others |= {board.id: board, placement.id: placement}
