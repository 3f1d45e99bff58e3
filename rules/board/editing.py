"""These are the commands with which the GM lays, replaces or removes a whole board."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.board import aftermath, footprints, maps, openings
from rules.board.base import GMBoardCommand
from rules.board.cells import Cells
from rules.board.door_fitting import cut_gaps, distinct_doors, with_doors_fitted
from rules.board.fields import LineInput
from rules.board.placement import Placement
from rules.board.segments import Line
from rules.board.standing import require_board_state
from rules.board.state import Board, Door, Light, Picture
from rules.board.stored import CellSize, SideLength
from rules.core.base import Frozen
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.text import COMMON_WORDS
from rules.errors import TooLargeError
from rules.tracker import order

DARKNESS_HELP = "An unlit cell is seen only from next to it, or by sight in the dark. True turns on `dark` and `fog`."


def check_limits(board: Board) -> None:
    """Raises TooLargeError if a board has more walls, doors or light than it may."""
    limit = board.exceeded_limit()
    if limit is not None:
        raise TooLargeError(limit.code, most=f"{limit.most:,}")


def save_board(play: Play, board: Board, changed_term: str) -> None:
    """Checks a board's limits, stores it, and logs the change for the GM.

    `changed_term` is the key in `words.toml` of the word for what has changed.
    """
    check_limits(board)
    play.others[board.id] = board
    play.emit("board_changed", what=COMMON_WORDS[changed_term], only=GM_ONLY)


def _with_darkness(board: Board, hides: bool | None) -> Board:
    """Returns a board on which darkness hides or does not. With None, it goes on as before while it has what it needs.

    Darkness hides only on a dark board with fog, so turning it on turns those on too.
    """
    if hides:
        return board.but(darkness_hides=True, dark=True, fog=True)
    still_hides = hides is None and board.darkness_hides and board.dark and board.fog
    return board.but(darkness_hides=still_hides)


def _start_blank_board(play: Play, width: int, height: int) -> Board:
    """Stores an empty placement, and returns a blank board to go with it, which the caller saves.

    If a map is in play, the new states take over its ids and its name, and so replace it.
    Otherwise they make a quick map for the encounter in play.
    """
    stored = maps.map_in_play(play)
    edition = play.dice.new_id()
    if stored is None:
        board = Board(id=play.dice.new_id(), edition=edition, width=width, height=height)
        placement = Placement(id=play.dice.new_id(), encounter=play.fight.id, board=board.id, edition=edition)
    else:
        board = Board(id=stored.board.id, edition=edition, name=stored.board.name, width=width, height=height)
        board = board.but(archived=stored.board.archived, music=stored.board.music)
        placement = stored.placement.for_board(board)
    play.others[placement.id] = placement
    return board


class BoardPlan(Frozen):
    """A plan describes a whole map, as it is sent in a command or read from a file."""

    width: SideLength
    height: SideLength
    metres: CellSize = Field(1, description="This is the length of a cell's side.")
    walls: tuple[LineInput, ...] = ()
    windows: tuple[LineInput, ...] = Field((), description="These stop moves, and not sight, light or shots.")
    doors: Annotated[tuple[Door, ...], AfterValidator(distinct_doors)] = ()
    lights: tuple[Light, ...] = ()
    fog: bool = Field(False, description="Players get only what the party has seen.")
    dark: bool = Field(False, description="A target that no light reaches is harder to hit.")
    darkness_hides: bool | None = Field(None, description=DARKNESS_HELP)

    def applied_to(self, board: Board) -> Board:
        """Returns a board with all that the plan describes replaced. Raises TooLargeError if it is over a limit."""
        board = board.but(
            width=self.width,
            height=self.height,
            metres=self.metres,
            walls=self.walls,
            windows=self.windows,
            doors=self.doors,
            lights=self.lights,
            fog=self.fog,
            dark=self.dark,
        )
        board = _with_darkness(board, self.darkness_hides)
        # The limits come first, because cutting gaps in an enormous plan would be slow.
        check_limits(board)
        board = board.but(walls=cut_gaps(self.walls, self.windows), doors=())
        return with_doors_fitted(board, self.doors, openings.PLANNED_REACH)


class SetBoard(GMBoardCommand, BoardPlan):
    """Replaces these parts of a map, or lays a quick one for an encounter. Tokens stay where they are."""

    type: Literal["set_board"] = "set_board"

    def run(self, play: Play) -> None:
        stored = maps.map_in_play(play)
        if stored is not None and stored.board.in_use:
            board = stored.board
        else:
            board = _start_blank_board(play, self.width, self.height)
        save_board(play, self.applied_to(board), "the_board")

        # Every door is now open or shut as the plan says, whatever play had done to it.
        placement = require_board_state(play).placement
        if placement.swung:
            play.others[placement.id] = placement.but(swung=(), swung_as_seen=())


class LoadMap(GMBoardCommand, BoardPlan):
    """Replaces the board and its tokens with an uploaded map. The server makes this command, and no client sends it.

    The pins stay, since the GM wrote them and other maps may lead to them. The result says how many there are.
    """

    type: Literal["load_map"] = "load_map"
    picture: Picture | None
    outlines: tuple[Line, ...] = ()
    objects: Cells = 0

    def run(self, play: Play) -> None:
        stored = maps.map_in_play(play)
        pins = []
        for pin in stored.board.pins if stored else ():
            pins.append(pin.but(cell=footprints.kept_on_board(pin.cell, 1, self.width, self.height)))
        if pins:
            play.result["pins"] = len(pins)

        blank_board = _start_blank_board(play, self.width, self.height).but(pins=tuple(pins))
        board = self.applied_to(blank_board).but(picture=self.picture, outlines=self.outlines, objects=self.objects)
        save_board(play, board, "the_board")


class EditBoard(GMBoardCommand):
    """Changes the fields that are given, and leaves the others as they are."""

    type: Literal["edit_board"] = "edit_board"
    width: SideLength | None = None
    height: SideLength | None = None
    metres: CellSize | None = None
    fog: bool | None = None
    dark: bool | None = None
    darkness_hides: bool | None = Field(None, description=DARKNESS_HELP)

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        changes = self.model_dump(include={"width", "height", "metres", "fog", "dark"}, exclude_none=True)
        save_board(play, _with_darkness(board.but(**changes), self.darkness_hides), "the_board")


class RemoveBoard(EncounterCommand):
    """Has an encounter go on without a map. A quick map is removed, and a lasting one stays in the campaign."""

    gm_only = True
    type: Literal["remove_board"] = "remove_board"

    def run(self, play: Play) -> None:
        require_board_state(play)
        if play.fight.map:
            for combatant in order.present(play):
                aftermath.leave_map(play, combatant)
            play.change_fight(map=None)
            play.emit("board_changed", what=COMMON_WORDS["the_board"], only=GM_ONLY)
            return
        # The stored board is not deleted. The smallest possible board takes its place, marked as not in use.
        blank_board = _start_blank_board(play, width=1, height=1)
        save_board(play, blank_board.but(in_use=False), "the_board")


COMMANDS = (SetBoard, EditBoard, RemoveBoard)
