"""These are the base classes of the commands that work on a map."""

from pydantic.json_schema import SkipJsonSchema

from rules.board import maps
from rules.board.lasting import make_lasting
from rules.core.base import Key
from rules.core.commands.base import Command, EncounterCommand
from rules.core.play import Play
from rules.errors import MissingError


def _enter_map(play: Play, map_id: str | None) -> None:
    """Makes a map the one in play. Raises MissingError alike if there is none, or it is kept from the sender."""
    stored = maps.find_map(play, map_id)
    if stored is None or not stored.board.in_use or not maps.is_open_to_viewer(play, stored):
        raise MissingError
    is_shown = maps.is_shown(play, stored)

    if not stored.is_lasting:
        # A player reaches a quick map only through its encounter.
        play.check_gm()
        make_lasting(play, stored)
    play.encounter_id = None
    play.map_id = map_id
    play.offstage = not is_shown


class MapCommand(Command):
    """A command that is sent to one map. While it runs, that map is the one in play."""

    address = "board"

    # The id comes from the URL, so the schema of the request's body leaves it out.
    board: SkipJsonSchema[Key]

    def admit(self, play: Play) -> None:
        _enter_map(play, self.board)
        super().admit(play)


class BoardCommand(EncounterCommand):
    """A command that is sent either to a map, or to an encounter, for the map that it stands on."""

    also_at = ("board",)

    # The URL gives one of these two ids.
    encounter: SkipJsonSchema[Key] = ""
    board: SkipJsonSchema[Key | None] = None

    def admit(self, play: Play) -> None:
        if self.encounter:
            super().admit(play)
        else:
            _enter_map(play, self.board)
            Command.admit(self, play)


class GMBoardCommand(BoardCommand):
    """This is the base of the board's commands that only the GM may send."""

    gm_only = True
