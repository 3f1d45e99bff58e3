"""Tokens, and the lights that they carry."""

from itertools import chain
from typing import Literal

from pydantic import Field

from rules.board import cells, paths
from rules.board.board_state import BoardState, require_board_state
from rules.board.cells import Cell
from rules.board.editing import BoardCommand
from rules.board.fields import GivenCell
from rules.board.memory import before_a_change
from rules.board.movement import check_on_board
from rules.board.state import Radius, Token
from rules.core.base import Label
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import InvalidError, RuleError
from rules.tracker import order

SPREAD = 40
"""How far from its cell a side is placed at most, in half cells."""


def _place(play: Play, ground: BoardState, where: dict[str, Cell | None]) -> None:
    placement = before_a_change(play, ground)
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
        ground = require_board_state(play)
        if self.cell:
            check_on_board(ground, self.cell, "cell")
        _place(play, ground, {self.character: self.cell})


class PutSide(BoardCommand):
    """Puts a side on the free cells nearest to one: those of it who are not on the board yet, or else all of it."""

    type: Literal["put_side"] = "put_side"
    side: Label
    cell: GivenCell

    def run(self, play: Play) -> None:
        ground = require_board_state(play)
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
        ground = require_board_state(play)
        if self.radius:
            play.check_gm()
        if self.character not in ground.tokens:
            raise RuleError("not_on_board")
        radius, placement = ground.rules.lantern if self.radius is None else self.radius, ground.placement
        token = placement.tokens[self.character].but(light=radius)
        play.others[placement.id] = placement.but(tokens=placement.tokens | {self.character: token})
        only = None if ground.shows(self.character) else GM_ONLY
        play.emit("lit_up" if radius else "light_out", character=play[self.character], only=only)
