"""This module keeps what the party remembers of a board.

What the party sees now follows from where its tokens stand, so it is not stored.
It is added to the party's memory only when it is about to change.
"""

from typing import Literal

from rules.board.board_state import BoardState, board_state_of, require_board_state
from rules.board.editing import BoardCommand
from rules.board.state import Placement
from rules.core.events import GM_ONLY
from rules.core.play import Play


def placement_before_change(play: Play, board_state: BoardState) -> Placement:
    """Returns the placement on which to move a token or a door, with the party's present view remembered."""
    if play.fight.phase == "preparation":
        # While the GM is still arranging things, the party has not been anywhere.
        return board_state.placement
    return board_state.placement_with_memory()


def remember_before_leaving(play: Play, character_id: str) -> None:
    """Stores the party's present view if one of the party is about to leave a board that has fog."""
    board_state = board_state_of(play)
    if board_state is None or not board_state.board.fog:
        return
    if character_id in board_state.party and character_id in board_state.tokens:
        placement = placement_before_change(play, board_state)
        play.others[placement.id] = placement


class Forget(BoardCommand):
    """Brings the fog back over every cell that the party does not see now."""

    type: Literal["forget"] = "forget"

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        placement = board_state.placement
        board = board_state.board
        play.others[placement.id] = placement.but(explored=0)
        play.others[board.id] = board.but(revealed=0)
        play.emit("fog_returned", only=GM_ONLY)
