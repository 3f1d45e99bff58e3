"""These are the commands with which the GM adds pins to a map, changes them and removes them."""

from typing import Literal

from pydantic import Field

from rules.board import maps, pins, traps
from rules.board.base import GMBoardCommand
from rules.board.editing import save_board
from rules.board.fields import CellInput
from rules.board.map_commands import lasting_map
from rules.board.movement import check_on_board
from rules.board.standing import board_state_for, require_board_state
from rules.board.state import Board, Destination, Pin
from rules.core.base import Frozen, Key, Label
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.errors import InvalidError, RuleError


def _save_pin(play: Play, map_id: str, pin: Pin) -> None:
    """Adds a pin to a map, or replaces the one that has its id."""
    if pin.trap and pin.way_out:
        raise InvalidError("trap_or_way_out", field="trap")
    board = play.others[map_id]
    assert isinstance(board, Board)
    by_id = {old_pin.id: old_pin for old_pin in board.pins}
    by_id[pin.id] = pin
    save_board(play, board.but(pins=tuple(by_id.values())), "pin")


class OtherEnd(Frozen):
    """This is the cell of another map to which a way out is to lead."""

    map: Key
    cell: CellInput


class PinCommand(GMBoardCommand):
    """This is the base of the two commands that can make a pin lead to another map."""

    leads_to: OtherEnd | None = Field(None, description="This makes the pin a way out, and adds a pin at its far end.")
    both_ways: bool = Field(True, description="The far pin leads back. Otherwise it is only a secret mark.")

    def needs(self) -> tuple[str, ...]:
        return (self.leads_to.map,) if self.leads_to else ()

    def save(self, play: Play, pin: Pin) -> None:
        """Stores a pin on the map in play, with its far end if the command gives one."""
        board_state = require_board_state(play)
        check_on_board(board_state, pin.cell, "cell")
        map_id = board_state.board.id
        if self.leads_to:
            pin = pin.but(way_out=True, leads_to=self._add_far_end(play, map_id, pin, self.leads_to))
        _save_pin(play, map_id, pin)

    def _add_far_end(self, play: Play, map_id: str, pin: Pin, other_end: OtherEnd) -> Destination:
        """Adds the pin at which a way out arrives, and returns where that is."""
        if other_end.map == map_id:
            raise InvalidError("leads_to_same_map", field="leads_to")
        lasting_map(play, map_id)
        lasting_map(play, other_end.map)
        other_map = maps.find_map(play, other_end.map)
        assert other_map
        check_on_board(board_state_for(play, other_map), other_end.cell, "leads_to")

        # A way out that is led to the same map again keeps its far pin, which moves.
        far_id = play.dice.new_id()
        if pin.leads_to and pin.leads_to.map == other_end.map:
            far_id = pin.leads_to.pin
        far_pin = Pin(id=far_id, cell=other_end.cell, title=pin.title, secret=True)
        if self.both_ways:
            way_back = Destination(map=map_id, cell=pin.cell, pin=pin.id)
            far_pin = far_pin.but(secret=pin.secret, way_out=True, leads_to=way_back)
        _save_pin(play, other_end.map, far_pin)
        return Destination(map=other_end.map, cell=far_pin.cell, pin=far_pin.id)


class AddPin(PinCommand):
    """Marks a cell. Players get the pin once they have seen its cell, unless it is secret."""

    type: Literal["add_pin"] = "add_pin"
    cell: CellInput
    title: Label = Field(description="A title that begins with a number, such as `3 Kitchen`, makes a room number.")
    secret: bool = False
    trap: bool = Field(False, description="A trap is secret until it is sprung.")
    way_out: bool = Field(False, description="A way out leads nowhere until it is given `leads_to`.")
    page: Key | None = Field(None, description="This is the id of the journal page that the pin opens.")

    def run(self, play: Play) -> None:
        pin = Pin(
            id=play.dice.new_id(),
            cell=self.cell,
            title=self.title,
            secret=self.secret or self.trap,
            trap=self.trap,
            way_out=self.way_out,
            page=self.page,
        )
        self.save(play, pin)
        play.result["pin"] = pin.id


class EditPin(PinCommand):
    """Changes the fields of a pin that are given. `cell` moves it, and a false `secret` reveals it."""

    type: Literal["edit_pin"] = "edit_pin"
    pin: Key
    cell: CellInput | None = None
    title: Label | None = None
    secret: bool | None = None
    trap: bool | None = Field(None, description="A pin that becomes a trap also becomes secret.")
    page: Key | None = Field(None, description="Null takes the page off the pin.")

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        old_pin = pins.find_pin(play, board_state, self.pin)
        changes = self.model_dump(include={"cell", "title", "secret", "trap"}, exclude_none=True)
        if "page" in self.model_fields_set:
            changes["page"] = self.page
        pin = old_pin.but(**changes)
        if pin.trap and not old_pin.trap:
            pin = pin.but(secret=True)
            traps.rearm(play, board_state, pin.id)
        self.save(play, pin)


class RemovePin(GMBoardCommand):
    """Removes a pin. The far end of a way out stays, and still leads to the cell where this one was made."""

    type: Literal["remove_pin"] = "remove_pin"
    pin: Key

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        removed = pins.find_pin(play, board_state, self.pin)
        board = board_state.board
        save_board(play, board.but(pins=tuple(pin for pin in board.pins if pin != removed)), "pin")


class RearmTrap(GMBoardCommand):
    """Sets a sprung trap again. It is then as secret as it was before it was sprung."""

    type: Literal["rearm_trap"] = "rearm_trap"
    pin: Key

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        trap = pins.find_pin(play, board_state, self.pin)
        if not pins.is_sprung(board_state, trap):
            raise RuleError("not_sprung")
        traps.rearm(play, board_state, trap.id)
        play.emit("trap_rearmed", title=trap.title, only=GM_ONLY)


COMMANDS = (AddPin, EditPin, RemovePin, RearmTrap)
