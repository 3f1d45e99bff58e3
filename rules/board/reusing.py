"""A board when its encounter is closed, and when that is used again."""

from rules.board.ground import Ground, states_of
from rules.board.state import Placement
from rules.play import Play


def put_away(play: Play) -> None:
    """With its encounter, so that it is no longer read with every request."""
    if states := states_of(play):
        play.others[states[1].id] = states[1].but(closed=True)


def lay_again(play: Play, old: Ground, copies: dict[str, str]) -> None:
    """For an encounter that has just been made from another. `copies` has the new id for each old one."""
    board, tokens = old.board.but(id=play.dice.new_id()), old.placement.tokens
    starts = {
        new: tokens[key].but(cell=tokens[key].start or tokens[key].cell) for key, new in copies.items() if key in tokens
    }
    placement = Placement(
        id=play.dice.new_id(), encounter=play.fight.id, board=board.id, edition=board.edition, tokens=starts
    )
    play.others |= {board.id: board, placement.id: placement}
