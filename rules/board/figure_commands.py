"""These commands set what a character takes along to every map: the size of its token, and its sight in the dark."""

from typing import Literal

from pydantic import Field

from rules.board import memory, movement, room
from rules.board.base import GMBoardCommand
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.standing import require_board_state
from rules.characters import DarkSight, TokenSize
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError


class SetSize(GMBoardCommand):
    """Sets the size of a character's token, on every map. Its place is its top left cell.

    A token grows down and to the right. Where an edge, a wall or someone else is in the way, it grows the other way.
    """

    type: Literal["set_size"] = "set_size"
    character: CharacterId
    cells: TokenSize = Field(description="The token covers this many cells a side.")

    def _new_place(self, play: Play, board_state: BoardState) -> Cell:
        """Returns where the token stands at its new size. Refuses if it has no room, unless the GM forces it."""
        place = board_state.tokens[self.character]
        if self.cells <= board_state.size_of(self.character):
            return place
        if self.cells > min(board_state.board.width, board_state.board.height):
            raise RuleError("no_room_for_size", cells=self.cells)
        free_place = room.place_over(board_state, place, self.cells, board_state.area_of_all_but(self.character))
        if free_place is not None:
            return free_place
        play.refuse_unless_forced("no_room_for_size", cells=self.cells)
        return room.kept_on_board(board_state, place, self.cells)

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        if self.character in board_state.tokens:
            place = self._new_place(play, board_state)
            if place != board_state.tokens[self.character]:
                memory.extend_trail(play, board_state, self.character, place, seen=0)
        character = play.put(play[self.character].but(token_size=self.cells))
        play.emit("size_set", character=character, cells=self.cells, only=GM_ONLY)
        movement.hide_overrides(play)


class SetDarkSight(GMBoardCommand):
    """Sets how far a character sees without light, on every map where darkness hides."""

    type: Literal["set_dark_sight"] = "set_dark_sight"
    character: CharacterId
    metres: DarkSight = Field(description="With 0, the character sees only the unlit cells next to them.")

    def run(self, play: Play) -> None:
        character = play.put(play[self.character].but(dark_sight=self.metres))
        play.emit("dark_sight_set", character=character, metres=f"{self.metres:g}", only=character.keepers)


COMMANDS = (SetSize, SetDarkSight)
