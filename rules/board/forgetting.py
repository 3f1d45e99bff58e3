"""This module holds the command that brings the fog back over a map."""

from typing import Literal

from rules.board.base import GMBoardCommand
from rules.board.standing import require_board_state
from rules.core.events import GM_ONLY
from rules.core.play import Play


class Forget(GMBoardCommand):
    """Brings the fog back over every cell that the party does not see now."""

    type: Literal["forget"] = "forget"

    def run(self, play: Play) -> None:
        for _ in play.in_each_group_addressed():
            self._forget(play)
        play.emit("fog_returned", only=GM_ONLY)

    def _forget(self, play: Play) -> None:
        board_state = require_board_state(play)
        placement = board_state.placement
        board = board_state.board
        play.others[placement.id] = placement.but(explored=0)
        play.others[board.id] = board.but(revealed=0, recollection=None)
        for trail in board_state.trails.values():
            play.others[trail.id] = trail.but(explored=0, scouted=0, unshared=0)
