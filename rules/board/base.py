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


def _admit_to_map(command: Command, play: Play, map_id: str | None) -> None:
    _enter_map(play, map_id)
    group_id = play.group
    Command.admit(command, play)
    if play.group != group_id:
        # The group in which the command acts may not be shown the same maps.
        _enter_map(play, map_id)


def _only_group_shown(play: Play) -> list[str]:
    """Returns the id of the one group that is shown the map in play, for a GM who has chosen none."""
    stored = maps.map_in_play(play)
    if stored is None or play.group:
        return []
    group_ids = maps.groups_shown(play, stored)
    return group_ids if len(group_ids) == 1 else []


class MapCommand(Command):
    """A command that is sent to one map. While it runs, that map is the one in play."""

    address = "board"

    # The id comes from the URL, so the schema of the request's body leaves it out.
    board: SkipJsonSchema[Key]

    def admit(self, play: Play) -> None:
        _admit_to_map(self, play, self.board)

    def groups_at_hand(self, play: Play) -> list[str]:
        return super().groups_at_hand(play) or _only_group_shown(play)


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
            _admit_to_map(self, play, self.board)

    def groups_at_hand(self, play: Play) -> list[str]:
        return super().groups_at_hand(play) or _only_group_shown(play)


class GMBoardCommand(BoardCommand):
    """This is the base of the board's commands that only the GM may send."""

    gm_only = True
