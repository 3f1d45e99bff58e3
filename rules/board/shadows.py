"""This module works out which cells can be seen from one point, by casting the shadows of walls.

A cell is seen if the line from the eye to the cell's centre touches no wall. Testing every cell
against every wall would be too slow. So the view is split into four quarters (north, south, east and west), and each
is swept outward from the eye, one row at a time.

A line of sight is known by its *slope*: how many cells it goes sideways for each row that it goes outward. A quarter
starts with one open *gap*, which holds the slopes from -1 to 1. Each wall that is met within a gap takes its *shadow*
out of that gap. A wall that is already in shadow is never looked at, and so costs nothing.

Here the eye `@` looks south. A wall one cell wide lies half a row away, just to the right of the eye's column:

            . . @ . .
                  _         The wall's ends are 0.5 and 1.5 cells to the right, so it shades the slopes 1 to 3.
    depth 1   o o x         The cells have the slopes -1, 0 and 1. A shadow includes its edges, so the last is hidden.
    depth 2 o o o o x       The cells have the slopes -1, -0.5, 0, 0.5 and 1.

Slopes are floats. Two walls that meet at a point give the very same float for it, so no light leaks between them.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache, cached_property
from math import ceil, copysign, floor, inf
from typing import NamedTuple

from rules.board import cells
from rules.board.cells import Cell, Cells
from rules.board.obstacles import HAIR_X, HAIR_Y, Obstacle
from rules.board.segments import HALF, UNIT, Segment

Eye = tuple[float, float]
"""An eye is a point, in hundredths of a cell."""
Slopes = tuple[float, float]
"""A range of slopes is `(low, high)`. A shadow includes both its ends, and a gap includes neither."""

WHOLE_QUARTER: Slopes = (-1.001, 1.001)
"""This gap is just wide enough to hold both diagonals."""
ROUNDING_MARGIN = 1e-12
"""This keeps a centre that is exactly on a shadow's edge in the shadow, even if a product of floats is a little off."""


@cache
def _first_cells(turned: bool) -> list[Cells]:
    """Returns the first `n` cells of the top row, or of the left column if `turned`, for each `n`.

    The difference of two is a run of cells. The columns take a megabyte, so they are made on first use.
    """
    counts = range(cells.LONGEST_SIDE + 1)
    if turned:
        return [cells.block(0, 0, 0, count - 1) for count in counts]
    return [cells.block(0, 0, count - 1, 0) for count in counts]


class Piece(NamedTuple):
    """A piece is the part of an obstacle that lies in one strip, between two rows of cell centres."""

    top_x: float
    top_y: float
    bottom_x: float
    bottom_y: float
    obstacle: Obstacle


def _bands_touched(low: float, high: float) -> range:
    """Returns the bands that the coordinates from `low` to `high` touch.

    Band `n` reaches from the centre of cell `n` to the centre of cell `n + 1`, along either axis.
    A coordinate that is exactly on a centre touches the bands on both sides of it.
    """
    return range(ceil((low - HALF) / UNIT) - 1, floor((high - HALF) / UNIT) + 1)


def _cut_into_pieces(obstacle: Obstacle, turned: bool) -> Iterator[tuple[int, Piece]]:
    """Yields each strip that an obstacle touches, with its piece in it. If `turned` is true, x and y are swapped."""
    x1, y1, x2, y2 = obstacle.line
    if turned:
        x1, y1, x2, y2 = y1, x1, y2, x2
    if y1 > y2:
        x1, y1, x2, y2 = x2, y2, x1, y1

    top_x = x1
    top_y = y1
    for strip in _bands_touched(y1, y2):
        bottom_y = min(y2, (strip + 1) * UNIT + HALF)
        bottom_x = x2 if bottom_y == y2 else x1 + (bottom_y - y1) * (x2 - x1) / (y2 - y1)
        yield strip, Piece(top_x, top_y, bottom_x, bottom_y, obstacle)
        top_x = bottom_x
        top_y = bottom_y


class Strips:
    """An index of a board's walls, which finds the walls within a gap quickly.

    Strip `y` lies between the centres of row `y` and those of row `y + 1`. It is divided into squares that have cell
    centres as their corners. Square `x` lies between column `x` and column `x + 1`.

    An index serves for looking north and south. One that is `turned` has x and y swapped throughout, so the same code
    looks west and east.
    """

    def __init__(self, obstacles: Iterable[Obstacle], turned: bool) -> None:
        self.turned = turned
        unsorted: dict[int, list[tuple[int, Piece]]] = defaultdict(list)
        for obstacle in obstacles:
            for strip, piece in _cut_into_pieces(obstacle, turned):
                left, right = sorted((piece.top_x, piece.bottom_x))
                for square in _bands_touched(left, right):
                    unsorted[strip].append((square, piece))

        self.pieces: dict[int, list[tuple[int, Piece]]] = {}
        """Each strip has its `(square, piece)` pairs from left to right. A piece is listed once for each square."""
        self._squares: dict[int, list[int]] = {}
        """These are the squares of the same pairs, for binary search."""
        for strip, pairs in unsorted.items():
            pairs.sort()
            self.pieces[strip] = pairs
            self._squares[strip] = [square for square, _ in pairs]

    def _gaps_beyond(
        self, strip: int, eye: Eye, direction: int, depth: float, gaps: list[Slopes], open_doors: Container[Segment]
    ) -> list[Slopes]:
        """Returns what is left of the gaps on the far side of a strip, which is `depth` cells from the eye."""
        pieces = self.pieces.get(strip)
        if pieces is None:
            return gaps
        squares = self._squares[strip]
        eye_column = (eye[0] - HALF) / UNIT
        near_depth = max(0, depth - 1)
        remaining = []
        for low, high in gaps:
            # An edge that leans outward is furthest out on the strip's far side. Any other is so on its near side.
            first = bisect_left(squares, floor(eye_column + low * (depth if low < 0 else near_depth)))
            stop = bisect_right(squares, eye_column + high * (depth if high > 0 else near_depth), first)
            if first == stop:
                remaining.append((low, high))
                continue
            shadows = []
            for _, piece in pieces[first:stop]:
                if piece.obstacle.wall not in open_doors:
                    shadows.append(_shadow(eye, direction, piece))
            shadows.sort()
            # The shadow (0, 0.5) splits the gap (-1, 1) into (-1, 0) and (0.5, 1).
            for shadow_low, shadow_high in shadows:
                if shadow_low >= high:
                    break
                if shadow_low > low:
                    remaining.append((low, shadow_low))
                if shadow_high > low:
                    low = shadow_high
            if low < high:
                remaining.append((low, high))
        return remaining

    def visible_quarter(
        self, eye: Eye, direction: int, board_size: Cell, most_rows: int, open_doors: Container[Segment]
    ) -> Cells:
        """Returns the cells that are seen in one quarter of the view, up to `most_rows` from the eye.

        A `direction` of 1 looks toward higher rows, and -1 looks toward lower ones.
        """
        width, height = board_size
        if self.turned:
            eye = (eye[1], eye[0])
            width, height = height, width
        # These are whole numbers for an eye at the centre of a cell.
        eye_column = (eye[0] - HALF) / UNIT
        eye_row = (eye[1] - HALF) / UNIT
        if direction > 0:
            rows = range(floor(eye_row) + 1, height)
        else:
            # An eye may be off a board that has shrunk.
            rows = range(min(height, ceil(eye_row)) - 1, -1, -1)

        before = _first_cells(self.turned)
        visible = 0
        gaps = [WHOLE_QUARTER]
        for row in rows[:most_rows]:
            depth = abs(row - eye_row)
            strip = row - 1 if direction > 0 else row
            gaps_at_row = self._gaps_beyond(strip, eye, direction, depth, gaps, open_doors)
            gaps = []
            in_row = 0
            for low, high in gaps_at_row:
                left = eye_column + low * depth
                right = eye_column + high * depth
                if right <= -1 or left >= width:
                    # The gap has left the side of the board, and will not come back.
                    continue
                gaps.append((low, high))
                # These are the first and the last cell whose centre is strictly inside the gap.
                first = 0 if left < -0.5 else floor(left + ROUNDING_MARGIN) + 1
                last = width - 1 if right > width else ceil(right - ROUNDING_MARGIN) - 1
                if first <= last:
                    in_row |= before[last + 1] ^ before[first]
            visible |= in_row << (row if self.turned else row * cells.STRIDE)
            if not gaps:
                break
        return visible


class Shadows:
    """This holds some obstacles on a board, indexed for looking in all four directions."""

    def __init__(self, board_size: Cell, obstacles: Iterable[Obstacle]) -> None:
        self.board_size = board_size
        self._obstacles = list(obstacles)
        self.rows = Strips(self._obstacles, turned=False)

    @cached_property
    def columns(self) -> Strips:
        return Strips(self._obstacles, turned=True)

    def visible_from(self, eye: Eye, open_doors: Container[Segment], most_cells: int) -> Cells:
        """Returns the cells whose centres are in sight of `eye`, up to `most_cells` rows or columns away."""
        visible = 0
        if eye[0] % UNIT == HALF and eye[1] % UNIT == HALF:
            visible = cells.single((int(eye[0] // UNIT), int(eye[1] // UNIT)))
        else:
            # Such an eye may be exactly on a wall, and must then be on the same side of it as a centre would be.
            eye = (eye[0] - HAIR_X, eye[1] - HAIR_Y)
        for strips in (self.rows, self.columns):
            for direction in (1, -1):
                visible |= strips.visible_quarter(eye, direction, self.board_size, most_cells, open_doors)
        return visible


def _shadow(eye: Eye, direction: int, piece: Piece) -> Slopes:
    """Returns the slopes that a piece of wall hides from an eye that looks toward higher rows, or lower ones."""
    if direction > 0:
        near_x, near_y, far_x, far_y, _ = piece
    else:
        far_x, far_y, near_x, near_y, _ = piece
    eye_x, eye_y = eye
    near_depth = (near_y - eye_y) * direction
    far_depth = (far_y - eye_y) * direction
    if far_depth <= 0:
        # The piece is behind the eye, so its shadow falls outside every gap.
        return inf, inf

    far_slope = (far_x - eye_x) / far_depth
    if near_depth > 0:
        near_slope = (near_x - eye_x) / near_depth
    else:
        # The piece comes level with the eye, straight to its left or right, which is an endless slope.
        level_x = near_x - (far_x - near_x) * near_depth / (far_depth - near_depth)
        near_slope = copysign(inf, level_x - eye_x)

    if near_slope < far_slope:
        return near_slope, far_slope
    return far_slope, near_slope
