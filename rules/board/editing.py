"""Setting a board up. None of it touches the encounter or the tokens, so every turn can still be undone."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from rules.board import cells, segments
from rules.board.board_state import require_board_state, states_of
from rules.board.cells import Cells
from rules.board.fields import GivenCell, GivenLine, with_length
from rules.board.movement import check_on_board
from rules.board.segments import Line
from rules.board.state import Board, CellSize, Door, Light, Picture, Placement, Radius, Side
from rules.core.base import Frozen
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.text import COMMON_WORDS
from rules.errors import RuleError, TooLargeError


def _within_limits(board: Board) -> Board:
    if past := board.past_limit():
        raise TooLargeError(past[0], most=f"{past[1]:,}")
    return board


def save(play: Play, board: Board, what: str) -> None:
    play.others[board.id] = _within_limits(board)
    play.emit("board_changed", what=COMMON_WORDS[what], only=GM_ONLY)


def blank_board(play: Play, width: int, height: int) -> Board:
    """A new map for the encounter, in the place of any that it has had."""
    states = states_of(play)
    board = Board(
        id=states[0].id if states else play.dice.new_id(), edition=play.dice.new_id(), width=width, height=height
    )
    key = states[1].id if states else play.dice.new_id()
    play.others[key] = Placement(id=key, encounter=play.fight.id, board=board.id, edition=board.edition)
    return board


def _distinct(doors: tuple[Door, ...]) -> tuple[Door, ...]:
    exact = (each.but(line=with_length(each.line)) for each in doors)
    return tuple({frozenset((door.line[:2], door.line[2:])): door for door in exact}.values())


def _with_gaps(walls: tuple[Line, ...], doors: tuple[Door, ...]) -> tuple[Line, ...]:
    gaps = [segments.segment(door.line) for door in doors]
    return tuple(map(segments.line, segments.with_gaps(map(segments.segment, walls), gaps)))


class BoardCommand(EncounterCommand):
    gm_only = True


class BoardPlan(Frozen):
    width: Side
    height: Side
    metres: CellSize = Field(1, description="The side of a cell.")
    walls: tuple[GivenLine, ...] = ()
    doors: Annotated[tuple[Door, ...], AfterValidator(_distinct)] = ()
    lights: tuple[Light, ...] = ()
    fog: bool = Field(False, description="Players get only what the party has seen.")
    dark: bool = Field(False, description="A target in no light is harder to hit.")

    def laid_on(self, board: Board) -> Board:
        fields: dict[str, Any] = {name: getattr(self, name) for name in BoardPlan.model_fields}
        return _within_limits(board.but(**fields)).but(walls=_with_gaps(self.walls, self.doors))


class SetBoard(BoardCommand, BoardPlan):
    """Gives the encounter a board, or replaces these parts of the one that it has. Tokens stay where they are."""

    type: Literal["set_board"] = "set_board"

    def run(self, play: Play) -> None:
        states = states_of(play)
        board = states[0] if states and states[0].in_use else blank_board(play, self.width, self.height)
        save(play, self.laid_on(board), "the_board")
        placement = require_board_state(play).placement
        if placement.swung:
            play.others[placement.id] = placement.but(swung=(), swung_as_seen=())


class LoadMap(BoardCommand, BoardPlan):
    """Made from an upload; it is not among the commands that clients send."""

    type: Literal["load_map"] = "load_map"
    picture: Picture | None

    def run(self, play: Play) -> None:
        save(play, self.laid_on(blank_board(play, self.width, self.height)).but(picture=self.picture), "the_board")


class EditBoard(BoardCommand):
    """Changes the fields that are given."""

    type: Literal["edit_board"] = "edit_board"
    width: Side | None = None
    height: Side | None = None
    metres: CellSize | None = None
    fog: bool | None = None
    dark: bool | None = None

    def run(self, play: Play) -> None:
        changes = self.model_dump(include={"width", "height", "metres", "fog", "dark"}, exclude_none=True)
        save(play, require_board_state(play).board.but(**changes), "the_board")


class RemoveBoard(BoardCommand):
    """The encounter goes on as one without a board."""

    type: Literal["remove_board"] = "remove_board"

    def run(self, play: Play) -> None:
        require_board_state(play)
        save(play, blank_board(play, 1, 1).but(in_use=False), "the_board")


class DrawWall(BoardCommand):
    """Adds a wall. Where it runs along a door, the door stays."""

    type: Literal["draw_wall"] = "draw_wall"
    line: GivenLine

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        save(play, board.but(walls=(*board.walls, *_with_gaps((self.line,), board.doors))), "wall")


class DrawDoor(BoardCommand):
    """Adds a shut door, cutting a gap for it in any wall that it runs along; or changes the door that is there."""

    type: Literal["draw_door"] = "draw_door"
    line: GivenLine
    locked: bool | None = None
    secret: bool | None = None

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        lines = self.line, (*self.line[2:], *self.line[:2])
        old = next((door for door in board.doors if door.line in lines), None)
        door = (old or Door(line=self.line)).but(**self.model_dump(include={"locked", "secret"}, exclude_none=True))
        doors = tuple(door if each is old else each for each in board.doors) if old else (*board.doors, door)
        save(play, board.but(doors=doors, walls=_with_gaps(board.walls, (door,))), "door")
        placement = require_board_state(play).placement
        if old is None and door.line in (*placement.swung, *placement.swung_as_seen):
            play.others[placement.id] = placement.without_door(door.line)


class Erase(BoardCommand):
    """Takes away the walls within a box, and each door that is partly in it. A box with no width is a line."""

    type: Literal["erase"] = "erase"
    box: GivenLine = Field(description="Two corners.")

    def run(self, play: Play) -> None:
        board, box = require_board_state(play).board, segments.segment(self.box)
        walls = [segments.line(left) for wall in board.walls for left in segments.outside(segments.segment(wall), box)]
        doors = [door for door in board.doors if not segments.share_in(segments.segment(door.line), box)]
        if (tuple(walls), tuple(doors)) == (board.walls, board.doors):
            raise RuleError("nothing_to_erase")
        save(play, board.but(walls=tuple(walls), doors=tuple(doors)), "wall")


class Paint(BoardCommand):
    """Marks or clears a block of cells. Painted `fog` hides them even in sight; cleared, they count as seen before."""

    type: Literal["paint"] = "paint"
    layer: Literal["cover", "rough", "fog"]
    cell: GivenCell
    to: GivenCell | None = Field(None, description="The opposite corner.")
    on: bool = True

    def run(self, play: Play) -> None:
        ground = require_board_state(play)
        area = cells.between(self.cell, self.to or self.cell) & ground.everywhere
        board = ground.board

        def painted(layer: Cells, on: bool) -> Cells:
            return layer | area if on else layer & ~area

        if self.layer == "fog":
            board = board.but(covered=painted(board.covered, self.on), revealed=painted(board.revealed, not self.on))
        elif self.layer == "cover":
            board = board.but(cover=painted(board.cover, self.on))
        else:
            board = board.but(rough=painted(board.rough, self.on))
        save(play, board, f"{self.layer}_cells")


class SetLight(BoardCommand):
    """Places a light, or with a radius of 0 takes it away."""

    type: Literal["set_light"] = "set_light"
    cell: GivenCell
    radius: Radius

    def run(self, play: Play) -> None:
        ground = require_board_state(play)
        check_on_board(ground, self.cell, "cell")
        lights = [light for light in ground.board.lights if light.cell != self.cell]
        if self.radius:
            lights.append(Light(cell=self.cell, radius=self.radius))
        save(play, ground.board.but(lights=tuple(lights)), "light")


COMMANDS = (SetBoard, EditBoard, RemoveBoard, DrawWall, DrawDoor, Erase, Paint, SetLight)
