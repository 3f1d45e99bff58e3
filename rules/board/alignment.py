"""This module lines the grid up with a board's picture. Everything on the board stays over the same part of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil, floor
from typing import Annotated, Literal

from pydantic import Field

from rules.board import cells, footprints, paths, segments
from rules.board.base import GMBoardCommand
from rules.board.cells import LONGEST_SIDE, Cell, Cells
from rules.board.editing import save_board
from rules.board.placement import Placement, Review, Token, Trail
from rules.board.segments import Line
from rules.board.standing import require_board_state
from rules.board.state import FINEST_GRID, Board, Door, Light, Picture, Recollection
from rules.board.stored import EVERYWHERE
from rules.core.base import Typed
from rules.core.play import Play
from rules.errors import RuleError, TooLargeError

CellFraction = Annotated[float, Field(ge=0, le=1), Typed]
Rounding = Callable[[float], int]

FURTHEST_NUDGE = 11
"""A token is moved at most this many half cells to find a free cell."""
EDGE_DECIMALS = 6
"""An edge is first rounded to this many decimals, so that 2.9999999999 is not rounded down to 2."""


@dataclass(frozen=True)
class Regridding:
    """This converts positions from one grid to another. `old` and `new` are the same picture with the two grids."""

    old: Picture
    new: Picture
    edition: str
    """This is the edition of the board that has the new grid."""

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Returns where a point of the old grid is on the new one. If cells become half as wide, 3 becomes 6."""
        scale = self.old.grid / self.new.grid
        new_x = (x + self.old.x) * scale - self.new.x
        new_y = (y + self.old.y) * scale - self.new.y
        return new_x, new_y

    def cell(self, cell: Cell) -> Cell:
        """Returns the new cell under an old cell's centre, or the nearest one that is on the board."""
        x, y = self.point(cell[0] + 0.5, cell[1] + 0.5)
        width, height = self.new.board_size
        column = min(max(0, floor(x)), width - 1)
        row = min(max(0, floor(y)), height - 1)
        return column, row

    def line(self, line: Line) -> Line | None:
        """Returns as much of a line as is on the new board, or None if none of it is."""
        x1, y1 = self.point(line[0], line[1])
        x2, y2 = self.point(line[2], line[3])
        width, height = self.new.board_size
        return segments.clip_to_board((x1, y1, x2, y2), width, height)

    def lines(self, lines: Iterable[Line]) -> tuple[Line, ...]:
        """Returns the lines on the new board, without those that are wholly off it."""
        new_lines = []
        for line in lines:
            new_line = self.line(line)
            if new_line is not None:
                new_lines.append(new_line)
        return tuple(new_lines)

    def doors(self, doors: Iterable[Door]) -> tuple[Door, ...]:
        """Returns the doors on the new board. Where several now have the same line, the last one counts."""
        by_line = {}
        for door in doors:
            new_line = self.line(door.line)
            if new_line is not None:
                by_line[new_line] = door.but(line=new_line)
        return tuple(by_line.values())

    def light(self, light: Light) -> Light:
        """Returns a light over the same point of the picture, or over the nearest one that is on the board."""
        width, height = self.new.board_size
        x, y = self.point(*light.position)
        x = round(min(max(0, x), width - 0.01), 2)
        y = round(min(max(0, y), height - 0.01), 2)
        return light.but(cell=(floor(x), floor(y)), point=(x, y))

    def _area(self, area: Cells, round_start: Rounding, round_end: Rounding) -> Cells:
        """Converts an area. `round_start` puts its left and top edges on new grid lines, and `round_end` the others."""
        new_area = 0
        for y, first_x, last_x in cells.runs(area):
            edges = (*self.point(first_x, y), *self.point(last_x + 1, y + 1))
            left, top, right, bottom = [round(edge, EDGE_DECIMALS) for edge in edges]
            new_area |= cells.block(round_start(left), round_start(top), round_end(right) - 1, round_end(bottom) - 1)
        return new_area

    def nearest_area(self, area: Cells) -> Cells:
        """Returns an area with each edge moved to the nearest line of the new grid."""
        return self._area(area, round, round)

    def outer_area(self, area: Cells) -> Cells:
        """Returns every new cell that overlaps an area at all."""
        return self._area(area, floor, ceil)

    def inner_area(self, area: Cells) -> Cells:
        """Returns the new cells that overlap an area and no old cell outside it."""
        outside = EVERYWHERE & ~area
        return self.nearest_area(area) & ~self.outer_area(outside)

    def tokens(self, tokens: dict[str, Token], size_of: Callable[[str], int]) -> dict[str, Token]:
        """Returns the tokens on the new board. If two would share a cell, the second takes the nearest free one."""
        width, height = self.new.board_size
        free = cells.block(0, 0, width - 1, height - 1)
        new_tokens = {}
        for character_id, token in tokens.items():
            size = size_of(character_id)
            cell = footprints.kept_on_board(self.cell(token.cell), size, width, height)
            cell = _nearest_free_cell(cell, footprints.places_within(free, size))
            free &= ~footprints.area(cell, size)
            if token.start is None:
                start = None
            elif token.start == token.cell:
                start = cell
            else:
                start = footprints.kept_on_board(self.cell(token.start), size, width, height)
            new_tokens[character_id] = token.but(cell=cell, start=start)
        return new_tokens

    # Fog may grow and what has been seen may shrink, so that no hidden part of the picture comes into view.

    def review(self, review: Review | None) -> Review | None:
        """Returns a review on the new grid, if there is one."""
        return review.but(cells=self.inner_area(review.cells)) if review else None

    def recollection(self, recollection: Recollection) -> Recollection:
        """Returns the drawing that the party recalls, on the new grid."""
        return recollection.but(
            edition=self.edition,
            stale=self.outer_area(recollection.stale),
            explored=self.inner_area(recollection.explored),
            walls=self.lines(recollection.walls),
            windows=self.lines(recollection.windows),
            doors=self.doors(recollection.doors),
            cover=self.nearest_area(recollection.cover),
            rough=self.nearest_area(recollection.rough),
        )

    def fog(self, board: Board) -> Board:
        """Returns a board with its fog, and what the party recalls of it, on the new grid."""
        recollection = None
        if board.recollection and board.recollection.edition == board.edition:
            recollection = self.recollection(board.recollection)
        return board.but(
            edition=self.edition,
            covered=self.outer_area(board.covered),
            revealed=self.inner_area(board.revealed),
            recollection=recollection,
        )

    def trail(self, trail: Trail) -> Trail:
        """Returns what a trail remembers, on the new grid. The placement takes over where it ends."""
        return trail.but(
            edition=self.edition,
            cell=None,
            explored=self.inner_area(trail.explored),
            scouted=self.inner_area(trail.scouted),
            unshared=self.inner_area(trail.unshared),
            review=self.review(trail.review),
        )

    def placement(self, placement: Placement) -> Placement:
        """Returns a placement with its doors and its memory on the new grid. Its tokens must be there already."""
        return placement.but(
            edition=self.edition,
            swung=self.lines(placement.swung),
            swung_as_seen=self.lines(placement.swung_as_seen),
            explored=self.inner_area(placement.explored),
            review=self.review(placement.review),
        )


def _nearest_free_cell(cell: Cell, free: Cells) -> Cell:
    """Returns the free cell that is nearest to `cell`, or `cell` itself if no free one is near."""
    for radius in range(FURTHEST_NUDGE + 1):
        candidates = paths.around(cell, radius, paths.LONG_DIAGONAL) & free
        if candidates:
            return next(cells.listed(candidates))
    return cell


class AlignBoard(GMBoardCommand):
    """Fits the grid to the picture. What each group has seen stays over the same part of it."""

    type: Literal["align_board"] = "align_board"
    across: Annotated[float, Field(ge=1, le=LONGEST_SIDE), Typed] = Field(
        description="This is the picture's width in cells."
    )
    x: CellFraction = Field(0, description="This is how far into the picture the grid begins, as a fraction of a cell.")
    y: CellFraction = 0

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        old_board = board_state.board
        if old_board.picture is None:
            raise RuleError("no_picture")
        pixels_per_cell = max(FINEST_GRID, old_board.picture.width / self.across)
        picture = old_board.picture.but(grid=pixels_per_cell, x=self.x, y=self.y)
        width, height = picture.board_size
        if max(width, height) > LONGEST_SIDE:
            raise TooLargeError("board_too_large", most=LONGEST_SIDE)

        convert = Regridding(old_board.picture, picture, edition=play.dice.new_id())
        group_ids = play.groups.ids
        board = old_board.carried_over(convert.fog, group_ids).but(
            width=width,
            height=height,
            picture=picture,
            walls=convert.lines(old_board.walls),
            windows=convert.lines(old_board.windows),
            outlines=convert.lines(old_board.outlines),
            objects=convert.nearest_area(old_board.objects),
            doors=convert.doors(old_board.doors),
            lights=tuple(convert.light(light) for light in old_board.lights),
            pins=tuple(pin.but(cell=convert.cell(pin.cell)) for pin in old_board.pins),
            cover=convert.nearest_area(old_board.cover),
            rough=convert.nearest_area(old_board.rough),
        )
        save_board(play, board, "the_grid")
        for trail in board_state.trails.values():
            play.others[trail.id] = trail.carried_over(convert.trail, group_ids)

        tokens = convert.tokens(board_state.placement_with_trails().tokens, board_state.size_of)
        placement = board_state.placement.but(tokens=tokens)
        play.others[placement.id] = placement.carried_over(convert.placement, group_ids)
