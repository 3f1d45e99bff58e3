"""Tokens, the lights that they carry, and doors."""

from itertools import chain
from typing import Any, Literal

from pydantic import Field

from rules.base import Label, Level
from rules.board import cells, paths, segments
from rules.board.aligning import AlignBoard
from rules.board.cells import Cell
from rules.board.drawing import BoardCommand
from rules.board.fields import GivenCell, GivenLine
from rules.board.ground import Ground, states_of, the_ground
from rules.board.moving import check_on_board
from rules.board.state import Door, Placement, Radius, Token
from rules.commands.base import EncounterCommand
from rules.errors import InvalidError, RuleError
from rules.events import GM_ONLY
from rules.mentions import CharacterId
from rules.play import Play
from rules.tracker import order

SPREAD = 40
"""How far from its cell a side is placed at most, in half cells."""


def _before_a_change(play: Play, ground: Ground) -> Placement:
    """While the GM is still arranging things, the party has not been anywhere."""
    return ground.placement if play.fight.phase == "preparation" else ground.remembering()


def _place(play: Play, ground: Ground, where: dict[str, Cell | None]) -> None:
    placement = _before_a_change(play, ground)
    tokens = dict(placement.tokens)
    for key, cell in where.items():
        token = tokens.pop(key, None)
        if cell:
            token = token.but(cell=cell) if token else Token(cell=cell)
            tokens[key] = token.but(start=cell) if play.fight.phase == "preparation" or not token.start else token
    play.others[placement.id] = placement.but(tokens=tokens)
    play.emit("placed", names=[play[key].name for key in where], only=GM_ONLY)


class Put(BoardCommand):
    """Puts anyone anywhere, without it counting as a move."""

    type: Literal["put"] = "put"
    character: CharacterId
    cell: GivenCell | None = Field(description="Null takes the token off the board.")

    def run(self, play: Play) -> None:
        order.combatant(play, self.character)
        ground = the_ground(play)
        if self.cell:
            check_on_board(ground, self.cell, "cell")
        _place(play, ground, {self.character: self.cell})


class PutSide(BoardCommand):
    """Puts a side on the free cells nearest to one: those of it who are not on the board yet, or else all of it."""

    type: Literal["put_side"] = "put_side"
    side: Label
    cell: GivenCell

    def run(self, play: Play) -> None:
        ground = the_ground(play)
        check_on_board(ground, self.cell, "cell")
        side = [each.character for each in order.present(play) if each.side == self.side]
        wanted = [key for key in side if key not in ground.tokens] or side
        if not wanted:
            raise InvalidError("nobody_on_side", field="side")
        taken = {cell for key, cell in ground.tokens.items() if key not in wanted}
        search = paths.Search(self.cell, SPREAD, ground.blocked, ground.everywhere, 0, 3, 1)
        free = (cell for cell in chain.from_iterable(map(cells.listed, search.rings)) if cell not in taken)
        where: dict[str, Cell | None] = dict(zip(wanted, free, strict=False))
        if len(where) < len(wanted):
            raise RuleError("no_room_to_stand", count=len(wanted))
        _place(play, ground, where)


class CarryLight(EncounterCommand):
    """Gives a token a light that goes with it."""

    type: Literal["carry_light"] = "carry_light"
    character: CharacterId
    radius: Radius | None = Field(None, description="By default, a lantern's. 0 puts it out. Any other is the GM's.")

    def run(self, play: Play) -> None:
        ground = the_ground(play)
        if self.radius:
            play.check_gm()
        if self.character not in ground.tokens:
            raise RuleError("not_on_board")
        radius, placement = ground.rules.lantern if self.radius is None else self.radius, ground.placement
        token = placement.tokens[self.character].but(light=radius)
        play.others[placement.id] = placement.but(tokens=placement.tokens | {self.character: token})
        only = None if ground.shows(self.character) else GM_ONLY
        play.emit("lit_up" if radius else "light_out", character=play[self.character], only=only)


class WorkDoor(EncounterCommand):
    """Opens or shuts a door. A `character` does it from beside the door, with an action; the GM alone, for nothing."""

    type: Literal["door"] = "door"
    door: Level | None = Field(None, description="Counted from 0 among the doors that the sender is shown.")
    line: GivenLine | None = Field(None, description="Instead of `door`.")
    open: bool = True
    character: CharacterId | None = None

    def _find(self, play: Play, ground: Ground) -> Door:
        for number, door in enumerate(ground.board.doors if play.by.gm else ground.known_doors):
            if door.line == self.line or (number == self.door and self.line is None):
                return door
        raise InvalidError("no_such_door", field="door")

    def run(self, play: Play) -> None:
        if self.character is None:
            play.check_gm()
        ground = the_ground(play)
        door = self._find(play, ground)
        if self.character:
            play.limit(ground.tokens.get(self.character) in ground.beside(door), "not_beside_door")
        if (segments.segment(door.line) in ground.opened) == self.open:
            raise RuleError("door_is_open" if self.open else "door_is_shut")
        if self.character:
            play.limit(not (door.locked and self.open), "door_locked")
            if not order.tracker(play).work_door(play, self.character):
                return
        placement = _before_a_change(play, ground)
        play.others[placement.id] = placement.but(swung=tuple(sorted(set(placement.swung) ^ {door.line})))
        self._report(play, ground, door)

    def _report(self, play: Play, before: Ground, door: Door) -> None:
        play.revealing |= self.open and before.board.fog
        told: dict[str, Any] = {"revealing": True} if play.revealing else {}
        state = "opened" if self.open else "shut"
        only = None if door in before.doors_by(before.in_sight) else GM_ONLY
        if self.character and (only is not None or before.shows(self.character)):
            play.emit(f"{state}_door", character=play[self.character], only=only, **told)
        else:
            play.emit(f"door_{state}", only=only)


class Forget(BoardCommand):
    """Brings the fog back over all that the party is not seeing now."""

    type: Literal["forget"] = "forget"

    def run(self, play: Play) -> None:
        ground = the_ground(play)
        play.others[ground.placement.id] = ground.placement.but(explored=0)
        play.others[ground.board.id] = ground.board.but(revealed=0)
        play.emit("fog_returned", only=GM_ONLY)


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


COMMANDS = (Put, PutSide, CarryLight, WorkDoor, Forget, AlignBoard)
