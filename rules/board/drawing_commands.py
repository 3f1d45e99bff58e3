"""These are the commands with which the GM draws walls, doors, ground, fog and lights on a board.

Drawing changes neither the encounter nor the tokens, so the turns that were played before it can still be undone.
"""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from rules.board import cells, openings, segments
from rules.board.base import GMBoardCommand
from rules.board.cells import Cells
from rules.board.door_fitting import cut_gaps, door_lines, door_on_line, faces_of, with_doors_fitted
from rules.board.editing import save_board
from rules.board.fields import CellInput, LineInput
from rules.board.movement import check_on_board
from rules.board.segments import Box, Line
from rules.board.standing import require_board_state
from rules.board.state import Board, Door, Light
from rules.board.stored import Radius
from rules.core.play import Play
from rules.errors import RuleError


def add_door(play: Play, board: Board, door: Door) -> None:
    """Saves a board with one more door, which is fitted into the wall that it was drawn on."""
    board = with_doors_fitted(board, [door], openings.DRAWN_REACH)
    save_board(play, board, "door")

    # An erased door may have stood open on the same line. The new one starts shut all the same.
    for face in faces_of(board, board.doors[-1]):
        placement = require_board_state(play).placement
        if face.line in placement.swung or face.line in placement.swung_as_seen:
            play.others[placement.id] = placement.without_door(face.line)


class DrawWall(GMBoardCommand):
    """Adds a wall. Where the wall runs along a door or a window, that stays."""

    type: Literal["draw_wall"] = "draw_wall"
    line: LineInput

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        new_walls = cut_gaps([self.line], [*door_lines(board), *board.windows])
        save_board(play, board.but(walls=(*board.walls, *new_walls)), "wall")


class DrawDoor(GMBoardCommand):
    """Adds a shut door. It moves onto a wall that it runs along, and cuts a gap. A door already there is changed."""

    type: Literal["draw_door"] = "draw_door"
    line: LineInput
    locked: bool | None = None
    secret: bool | None = None

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        changes = self.model_dump(include={"locked", "secret"}, exclude_none=True)
        old_door = door_on_line(board, self.line)
        if old_door is None:
            add_door(play, board, Door(line=self.line).but(**changes))
            return
        faces = faces_of(board, old_door)
        doors = tuple(door.but(**changes) if door in faces else door for door in board.doors)
        save_board(play, board.but(doors=doors), "door")


def _outside(lines: Iterable[Line], box: Box) -> tuple[Line, ...]:
    """Returns the parts of some lines that are outside a box."""
    return segments.to_lines(segments.cut_out(segments.from_lines(lines), box))


class Erase(GMBoardCommand):
    """Removes the parts of walls and windows in a box, and each door that is partly in it. The box may be a line."""

    type: Literal["erase"] = "erase"
    box: LineInput = Field(description="These are two opposite corners of the box.")

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        box = segments.from_line(self.box)

        doors = []
        for door in board.doors:
            if segments.span_in_box(segments.from_line(door.line), box) is None:
                doors.append(door)

        erased = board.but(walls=_outside(board.walls, box), windows=_outside(board.windows, box), doors=tuple(doors))
        if (erased.walls, erased.windows, erased.doors) == (board.walls, board.windows, board.doors):
            raise RuleError("nothing_to_erase")
        save_board(play, erased, "wall")


def _painted(layer: Cells, area: Cells, on: bool) -> Cells:
    """Returns a layer with an area added to it, or with the area removed if `on` is false."""
    if on:
        return layer | area
    return layer & ~area


def _cover_with_fog(play: Play, area: Cells) -> None:
    board_state = require_board_state(play)
    board = board_state.board
    play.others[board.id] = board.but(covered=board.covered | area, revealed=board.revealed & ~area)
    for trail in board_state.trails.values():
        if trail.unshared & area:
            play.others[trail.id] = trail.but(unshared=trail.unshared & ~area)


class Paint(GMBoardCommand):
    """Marks or clears a rectangle of cells.

    Cells that are marked as `fog` are hidden even while they are in sight. Cleared ones count as seen before.
    """

    type: Literal["paint"] = "paint"
    layer: Literal["cover", "rough", "fog"]
    cell: CellInput
    to: CellInput | None = Field(None, description="This is the corner opposite `cell`.")
    on: bool = True

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        board = board_state.board
        area = cells.between(self.cell, self.to or self.cell) & board_state.everywhere
        if self.layer == "fog" and self.on:
            # Any one group may have had these cells wiped, so they are covered in each.
            for group_id in (None, *play.groups.ids):
                with play.in_group(group_id):
                    _cover_with_fog(play, area)
            board = require_board_state(play).board
        elif self.layer == "fog":
            board = board.but(covered=board.covered & ~area, revealed=board.revealed | area)
        elif self.layer == "cover":
            board = board.but(cover=_painted(board.cover, area, self.on))
        else:
            board = board.but(rough=_painted(board.rough, area, self.on))
        save_board(play, board, f"{self.layer}_cells")


class SetLight(GMBoardCommand):
    """Places a light on a cell, in place of any that is there. A radius of 0 removes the light."""

    type: Literal["set_light"] = "set_light"
    cell: CellInput
    radius: Radius

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        check_on_board(board_state, self.cell, "cell")
        board = board_state.board
        lights = [light for light in board.lights if light.cell != self.cell]
        if self.radius:
            # A lamp from a map file stays on its own side of a wall when its radius is changed.
            point = next((light.point for light in board.lights if light.cell == self.cell), None)
            lights.append(Light(cell=self.cell, radius=self.radius, point=point))
        save_board(play, board.but(lights=tuple(lights)), "light")


COMMANDS = (DrawWall, DrawDoor, Erase, Paint, SetLight)
