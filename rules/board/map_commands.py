"""These are the GM's commands for adding a map to the campaign, showing it, and putting it away."""

from typing import Literal

from pydantic import Field

from rules.board import maps
from rules.board.base import MapCommand
from rules.board.editing import LoadMap, save_board
from rules.board.lasting import check_map_limit, make_lasting
from rules.board.placement import Placement
from rules.board.standing import require_board_state
from rules.board.state import Board
from rules.board.stored import SideLength
from rules.core.base import Frozen, Key, Label
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import (
    StageCommand,
    get_stage,
    on_every_stage,
    put_map_on_stage,
    put_stage,
    start_music,
)
from rules.errors import MissingError, RuleError


def lasting_map(play: Play, map_id: str) -> Board:
    """Returns a map that the GM has named, and makes it a lasting one. Raises an error if it is missing or archived."""
    stored = maps.find_map(play, map_id)
    if stored is None or not stored.board.in_use:
        raise MissingError
    if stored.board.archived:
        raise RuleError("map_archived", name=stored.board.name)
    make_lasting(play, stored)
    board = play.others[map_id]
    assert isinstance(board, Board)
    return board


class MapPlan(Frozen):
    """This is what the GM chooses for a new map."""

    name: Label
    width: SideLength = 30
    height: SideLength = 20


class CreateMap(Command, MapPlan):
    """Adds a blank map with fog, which no player knows of until it is shown."""

    gm_only = True
    needs_collections = ("maps",)
    type: Literal["create_map"] = "create_map"

    def run(self, play: Play) -> None:
        board = Board(
            id=play.dice.new_id(),
            edition=play.dice.new_id(),
            name=self.name,
            width=self.width,
            height=self.height,
            fog=True,
        )
        placement = Placement(id=play.dice.new_id(), board=board.id, edition=board.edition)
        play.others[board.id] = board
        play.others[placement.id] = placement
        check_map_limit(play)
        play.emit("map_prepared", name=self.name, only=GM_ONLY)
        play.result["map"] = board.id


class CreateMapFromUpload(CreateMap):
    """Adds a map and fills it from an upload, as one step. The server makes this command, and no client sends it."""

    contents: LoadMap

    def run(self, play: Play) -> None:
        super().run(play)
        self.contents.model_copy(update={"board": play.result["map"]}).perform(play)


def _update_stage(play: Play, board: Board) -> None:
    """Has the stage follow a change to the map that it shows."""
    stage = get_stage(play)
    if stage.map == board.id and board.archived:
        put_stage(play, stage.but(map=None, map_name=None))
        # While the party is split, each group that had the map is told by itself.
        if play.group or not play.groups.groups:
            play.emit("stage_cleared")
    elif stage.map == board.id:
        put_stage(play, stage.but(map_name=board.name))
    elif board.archived and any(note.map == board.id for note in stage.gone_on):
        put_stage(play, stage.but(gone_on=tuple(note for note in stage.gone_on if note.map != board.id)))


class EditMap(MapCommand):
    """Renames a map, sets its music, archives it, or brings it back. An encounter's board becomes a lasting map."""

    gm_only = True
    needs_collections = ("maps",)
    type: Literal["edit_map"] = "edit_map"
    name: Label | None = None
    archived: bool | None = Field(None, description="Archiving a map takes it off the stage.")
    music: Key | None = Field(None, description="This sound loops while the map is shown. Null takes it away.")

    def run(self, play: Play) -> None:
        stored = maps.map_in_play(play)
        assert stored
        board = stored.board.but(**self.model_dump(include={"name", "archived"}, exclude_none=True))
        if "music" in self.model_fields_set:
            board = board.but(music=self.music)
        play.others[board.id] = board
        has_new_music = board.music != stored.board.music

        if self.archived is None and has_new_music:
            code = "map_music_changed"
        elif self.archived is None:
            code = "map_renamed"
        elif self.archived:
            code = "map_put_away"
        else:
            code = "map_brought_back"
            check_map_limit(play)
        play.emit(code, name=board.name, only=GM_ONLY)
        for _ in on_every_stage(play):
            _update_stage(play, board)
            if has_new_music and get_stage(play).map == board.id:
                start_music(play, board.music)


class RemovePicture(MapCommand):
    """Takes the picture off a map, so that its images can be deleted to make room. All that was drawn on it stays."""

    gm_only = True
    type: Literal["remove_picture"] = "remove_picture"

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        if board.picture is None:
            raise RuleError("no_picture")
        save_board(play, board.but(picture=None), "the_board")


class ShowMap(StageCommand):
    """Puts a map on every screen, for the party to explore."""

    needs_collections = ("encounters",)
    type: Literal["show_map"] = "show_map"
    map: Key

    def needs(self) -> tuple[str]:
        return (self.map,)

    def run(self, play: Play) -> None:
        board = lasting_map(play, self.map)
        for _ in play.in_each_group_addressed():
            put_map_on_stage(play, board.id)
            start_music(play, board.music)
        play.emit("map_shown", name=board.name)
        # An undo must not remove a map that the stage shows.
        play.relied_on.add(board.id)


COMMANDS = (CreateMap, EditMap, RemovePicture, ShowMap)
