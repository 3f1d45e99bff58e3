"""What the party remembers of a board. Its present view is added only when that view is about to change."""

from typing import Literal

from rules.board.board_state import BoardState, board_state_of, require_board_state
from rules.board.editing import BoardCommand
from rules.board.state import Placement
from rules.core.events import GM_ONLY
from rules.core.play import Play


def before_a_change(play: Play, ground: BoardState) -> Placement:
    """While the GM is still arranging things, the party has not been anywhere."""
    return ground.placement if play.fight.phase == "preparation" else ground.remembering()


def before_leaving(play: Play, character: str) -> None:
    ground = board_state_of(play)
    if ground and ground.board.fog and character in ground.party and character in ground.tokens:
        play.others[ground.placement.id] = before_a_change(play, ground)


class Forget(BoardCommand):
    """Brings the fog back over all that the party is not seeing now."""

    type: Literal["forget"] = "forget"

    def run(self, play: Play) -> None:
        ground = require_board_state(play)
        play.others[ground.placement.id] = ground.placement.but(explored=0)
        play.others[ground.board.id] = ground.board.but(revealed=0)
        play.emit("fog_returned", only=GM_ONLY)
