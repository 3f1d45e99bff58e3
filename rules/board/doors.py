"""Opening and shutting doors."""

from typing import Literal

from pydantic import Field

from rules.board import segments
from rules.board.board_state import BoardState, require_board_state
from rules.board.fields import GivenLine
from rules.board.memory import before_a_change
from rules.board.movement import if_revealing
from rules.board.state import Door
from rules.core.base import Level
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import InvalidError, RuleError
from rules.tracker import order


class WorkDoor(EncounterCommand):
    """Opens or shuts a door. A `character` does it from beside the door, with an action; the GM alone, for nothing."""

    type: Literal["door"] = "door"
    door: Level | None = Field(None, description="Counted from 0 among the doors that the sender is shown.")
    line: GivenLine | None = Field(None, description="Instead of `door`.")
    open: bool = True
    character: CharacterId | None = None

    def _find(self, play: Play, ground: BoardState) -> Door:
        for number, door in enumerate(ground.board.doors if play.by.gm else ground.known_doors):
            if door.line == self.line or (number == self.door and self.line is None):
                return door
        raise InvalidError("no_such_door", field="door")

    def run(self, play: Play) -> None:
        if self.character is None:
            play.check_gm()
        ground = require_board_state(play)
        door = self._find(play, ground)
        if self.character:
            play.limit(ground.tokens.get(self.character) in ground.beside(door), "not_beside_door")
        if (segments.segment(door.line) in ground.opened) == self.open:
            raise RuleError("door_is_open" if self.open else "door_is_shut")
        if self.character:
            play.limit(not (door.locked and self.open), "door_locked")
            if not order.tracker(play).work_door(play, self.character):
                return
        placement = before_a_change(play, ground)
        play.others[placement.id] = placement.but(swung=tuple(sorted(set(placement.swung) ^ {door.line})))
        self._report(play, ground, door)

    def _report(self, play: Play, before: BoardState, door: Door) -> None:
        play.revealing |= self.open and before.board.fog
        state = "opened" if self.open else "shut"
        only = None if door in before.doors_by(before.in_sight) else GM_ONLY
        if self.character and (only is not None or before.shows(self.character)):
            play.emit(f"{state}_door", character=play[self.character], only=only, **if_revealing(play))
        else:
            play.emit(f"door_{state}", only=only)
