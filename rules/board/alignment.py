"""Lining the grid up with a picture. All that is on the board stays over the same part of the picture."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated, Literal

from pydantic import Field

from rules.board import cells, paths, segments
from rules.board.board_state import require_board_state
from rules.board.cells import LONGEST_SIDE, Cell, Cells
from rules.board.editing import BoardCommand, save
from rules.board.segments import UNIT, Line
from rules.board.state import EVERYWHERE, Picture, Token
from rules.core.base import Typed
from rules.core.play import Play
from rules.errors import RuleError, TooLargeError

Share = Annotated[float, Field(ge=0, le=1), Typed]
Rounding = Callable[[float], int]

NUDGED = 12
"""How far a token is moved at most to find a free cell, in half cells."""


@dataclass(frozen=True)
class Regridding:
    old: Picture
    new: Picture

    def point(self, x: float, y: float) -> tuple[float, float]:
        scale = self.old.grid / self.new.grid
        return (x + self.old.x) * scale - self.new.x, (y + self.old.y) * scale - self.new.y

    def cell(self, cell: Cell) -> Cell:
        (x, y), (width, height) = self.point(cell[0] + 0.5, cell[1] + 0.5), self.new.cells
        return min(max(0, floor(x)), width - 1), min(max(0, floor(y)), height - 1)

    def line(self, line: Line) -> Line | None:
        moved, (width, height) = segments.segment((*self.point(*line[:2]), *self.point(*line[2:]))), self.new.cells
        piece = segments.inside(moved, (0, 0, width * UNIT, height * UNIT))
        return segments.line(piece) if piece else None

    def area(self, area: Cells, low: Rounding = round, high: Rounding = round) -> Cells:
        """`low` rounds its left and top edges to the new grid, and `high` the other two."""
        found = 0
        for y, first, last in cells.runs(area):
            left, top, right, bottom = (round(at, 6) for at in (*self.point(first, y), *self.point(last + 1, y + 1)))
            found |= cells.block(low(left), low(top), high(right) - 1, high(bottom) - 1)
        return found

    def tokens(self, tokens: dict[str, Token]) -> dict[str, Token]:
        """Where a coarser grid would put two on one cell, the second stands on the nearest free one."""
        free, moved = cells.block(0, 0, self.new.cells[0] - 1, self.new.cells[1] - 1), {}
        for key, token in tokens.items():
            cell = self.cell(token.cell)
            near = (paths.around(cell, radius, 3) & free for radius in range(NUDGED))
            cell = next((next(cells.listed(found)) for found in near if found), cell)
            free &= ~cells.one(cell)
            start = cell if token.start == token.cell else token.start and self.cell(token.start)
            moved[key] = token.but(cell=cell, start=start)
        return moved


class AlignBoard(BoardCommand):
    """Fits the grid to the picture. The party forgets what it has seen, since those were other cells."""

    type: Literal["align_board"] = "align_board"
    across: Annotated[float, Field(ge=1, le=LONGEST_SIDE), Typed] = Field(description="The picture's width in cells.")
    x: Share = Field(0, description="How far into the picture the grid begins, as a share of a cell.")
    y: Share = 0

    def run(self, play: Play) -> None:
        ground = require_board_state(play)
        board, placement = ground.board, ground.placement
        if board.picture is None:
            raise RuleError("no_picture")
        picture = board.picture.but(grid=max(0.01, board.picture.width / self.across), x=self.x, y=self.y)
        if max(picture.cells) > LONGEST_SIDE:
            raise TooLargeError("board_too_large", most=LONGEST_SIDE)
        moved = Regridding(board.picture, picture)
        doors = {line: door.but(line=line) for door in board.doors if (line := moved.line(door.line))}
        board = board.but(
            edition=play.dice.new_id(),
            width=picture.cells[0],
            height=picture.cells[1],
            picture=picture,
            walls=tuple(filter(None, map(moved.line, board.walls))),
            doors=tuple(doors.values()),
            lights=tuple(light.but(cell=moved.cell(light.cell)) for light in board.lights),
            cover=moved.area(board.cover),
            rough=moved.area(board.rough),
            covered=moved.area(board.covered, floor, ceil),
            revealed=moved.area(board.revealed) & ~moved.area(EVERYWHERE & ~board.revealed, floor, ceil),
        )
        save(play, board, "the_grid")
        if placement.tokens or placement.swung:
            tokens = moved.tokens(placement.tokens)
            swung = tuple(filter(None, map(moved.line, placement.swung)))
            play.others[placement.id] = placement.on(board).but(tokens=tokens, swung=swung)
