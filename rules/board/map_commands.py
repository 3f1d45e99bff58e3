"""These are the GM's commands for adding a map to the campaign, and for showing it."""

from typing import Literal

from rules.board import maps
from rules.board.lasting import make_lasting
from rules.board.state import Board, Placement
from rules.core.base import Frozen, Key, Label
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import StageCommand, put_map_on_stage
from rules.errors import MissingError

BLANK_WIDTH = 30
BLANK_HEIGHT = 20


def lasting_map(play: Play, map_id: str) -> Board:
    """Returns a map that the GM has named, and makes it a lasting one. Raises MissingError if there is none."""
    stored = maps.find_map(play, map_id)
    if stored is None or not stored.board.in_use:
        raise MissingError
    make_lasting(play, stored)
    board = play.others[map_id]
    assert isinstance(board, Board)
    return board


class MapPlan(Frozen):
    """This is what the GM chooses for a new map."""

    name: Label


class CreateMap(Command, MapPlan):
    """Adds a blank map with fog, which no player knows of until it is shown."""

    gm_only = True
    type: Literal["create_map"] = "create_map"

    def run(self, play: Play) -> None:
        board = Board(
            id=play.dice.new_id(),
            edition=play.dice.new_id(),
            name=self.name,
            width=BLANK_WIDTH,
            height=BLANK_HEIGHT,
            fog=True,
        )
        placement = Placement(id=play.dice.new_id(), board=board.id, edition=board.edition)
        play.others[board.id] = board
        play.others[placement.id] = placement
        play.emit("map_prepared", name=self.name, only=GM_ONLY)
        play.result["map"] = board.id


class ShowMap(StageCommand):
    """Puts a map on every screen, for the party to explore."""

    needs_collections = ("encounters",)
    type: Literal["show_map"] = "show_map"
    map: Key

    def needs(self) -> tuple[str]:
        return (self.map,)

    def run(self, play: Play) -> None:
        board = lasting_map(play, self.map)
        put_map_on_stage(play, board.id)
        play.emit("map_shown", name=board.name)
        # An undo must not remove a map that the stage shows.
        play.relied_on.add(board.id)


COMMANDS = (CreateMap, ShowMap)
