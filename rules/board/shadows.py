"""This module works out which cells can be seen from one cell, by casting the shadows of walls.

A cell is seen if the line from the centre of the eye's cell to its own centre touches no wall. Testing every cell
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

Slopes are floats, but each comes from a single division of whole numbers. Equal fractions therefore give the very same
float, and no light leaks between two walls that meet at a point.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from math import ceil, copysign, floor, inf
from typing import NamedTuple

from rules.board import cells
from rules.board.cells import Cell, Cells
from rules.board.segments import HALF, UNIT, Segment

Slopes = tuple[float, float]
"""A range of slopes is `(low, high)`. A shadow includes both its ends, and a gap includes neither."""

WHOLE_QUARTER: Slopes = (-1.001, 1.001)
"""This gap is just wide enough to hold both diagonals."""
ROUNDING_MARGIN = 1e-10
"""This keeps a centre that is exactly on a shadow's edge in the shadow, even if a product of floats is a little off."""


class Piece(NamedTuple):
    """A piece is the part of a wall that lies in one strip, between two rows of cell centres.

    A slanted wall may cross a row at a fraction, such as x = 100/3. To keep that exact, all four coordinates are
    multiplied by `scale`: the x is then 100, with a scale of 3.
    """

    top_x: int
    top_y: int
    bottom_x: int
    bottom_y: int
    scale: int
    wall: Segment
    """This is the whole wall or door, as it is on the board."""


def _bands_touched(low: int, high: int, scale: int = 1) -> range:
    """Returns the bands that the coordinates from `low` to `high` touch. Both have been multiplied by `scale`.

    Band `n` reaches from the centre of cell `n` to the centre of cell `n + 1`, along either axis.
    A coordinate that is exactly on a centre touches the bands on both sides of it.
    """
    first = (low - HALF * scale - 1) // (UNIT * scale)
    last = (high - HALF * scale) // (UNIT * scale)
    return range(first, last + 1)


def _from_top_down(wall: Segment, turned: bool) -> Segment:
    """Returns a wall with its top end first. If `turned` is true, x and y are swapped beforehand."""
    if turned:
        y1, x1, y2, x2 = wall
    else:
        x1, y1, x2, y2 = wall
    if y1 > y2:
        return x2, y2, x1, y1
    return x1, y1, x2, y2


def _cut_into_pieces(wall: Segment, turned: bool) -> Iterator[tuple[int, Piece]]:
    """Yields each strip that a wall touches, with the piece of the wall that lies in it."""
    x1, y1, x2, y2 = _from_top_down(wall, turned)
    # Finding the x at some y means dividing by the wall's height. With that height as the scale, nothing is divided.
    scale = (y2 - y1) or 1
    for strip in _bands_touched(y1, y2):
        strip_top = strip * UNIT + HALF
        top = max(y1, strip_top)
        bottom = min(y2, strip_top + UNIT)
        if y1 == y2:
            top_x = x1
            bottom_x = x2
        else:
            top_x = x1 * scale + (top - y1) * (x2 - x1)
            bottom_x = x1 * scale + (bottom - y1) * (x2 - x1)
        yield strip, Piece(top_x, top * scale, bottom_x, bottom * scale, scale, wall)


class Strips:
    """An index of a board's walls, which finds the walls within a gap quickly.

    Strip `y` lies between the centres of row `y` and those of row `y + 1`. It is divided into squares that have cell
    centres as their corners. Square `x` lies between column `x` and column `x + 1`.

    An index serves for looking north and south. One that is `turned` has x and y swapped throughout, so the same code
    looks west and east.
    """

    def __init__(self, walls: Iterable[Segment], turned: bool) -> None:
        self.turned = turned
        unsorted: dict[int, list[tuple[int, Piece]]] = defaultdict(list)
        for wall in walls:
            for strip, piece in _cut_into_pieces(wall, turned):
                left = min(piece.top_x, piece.bottom_x)
                right = max(piece.top_x, piece.bottom_x)
                for square in _bands_touched(left, right, piece.scale):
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
        self, strip: int, eye: Cell, depth: int, gaps: list[Slopes], open_doors: Container[Segment]
    ) -> list[Slopes]:
        """Returns what is left of the gaps on the far side of a strip, which is `depth` rows from the eye."""
        pieces = self.pieces.get(strip, [])
        squares = self._squares.get(strip, [])
        remaining = []
        for low, high in gaps:
            # An edge that leans outward is furthest out on the strip's far side. Any other is so on its near side.
            depth_of_left = depth if low < 0 else depth - 1
            depth_of_right = depth if high > 0 else depth - 1
            first = bisect_left(squares, floor(eye[0] + low * depth_of_left))
            stop = bisect_right(squares, eye[0] + high * depth_of_right, first)
            if first == stop:
                remaining.append((low, high))
                continue
            shadows = []
            for _, piece in pieces[first:stop]:
                if piece.wall not in open_doors:
                    shadows.append(_shadow(eye, piece))
            shadows.sort()
            remaining.extend(_unshaded((low, high), shadows))
        return remaining

    def visible_quarter(
        self, eye: Cell, direction: int, board_size: Cell, most_rows: int, open_doors: Container[Segment]
    ) -> Cells:
        """Returns the cells that are seen in one quarter of the view, up to `most_rows` from the eye.

        A `direction` of 1 looks toward higher rows, and -1 looks toward lower ones.
        """
        if self.turned:
            y, x = eye
            height, width = board_size
        else:
            x, y = eye
            width, height = board_size
        rows_to_edge = height - 1 - y if direction > 0 else y

        visible = 0
        gaps = [WHOLE_QUARTER]
        for depth in range(1, min(most_rows, rows_to_edge) + 1):
            row = y + direction * depth
            strip = row - 1 if direction > 0 else row
            gaps_at_row = self._gaps_beyond(strip, (x, y), depth, gaps, open_doors)
            gaps = []
            for low, high in gaps_at_row:
                if x + high * depth <= -1 or x + low * depth >= width:
                    # The gap has left the side of the board, and will not come back.
                    continue
                gaps.append((low, high))
                # These are the first and the last cell whose centre is strictly inside the gap.
                first = max(0, x + floor(low * depth + ROUNDING_MARGIN) + 1)
                last = min(width - 1, x + ceil(high * depth - ROUNDING_MARGIN) - 1)
                if first > last:
                    continue
                if self.turned:
                    visible |= cells.column(row, first, last)
                else:
                    visible |= cells.row(row, first, last)
        return visible


def _shadow(eye: Cell, piece: Piece) -> Slopes:
    """Returns the slopes that a piece of wall hides from the eye."""
    top_x, top_y, bottom_x, bottom_y, scale, _ = piece
    eye_x = (eye[0] * UNIT + HALF) * scale
    eye_y = (eye[1] * UNIT + HALF) * scale
    if (top_x == eye_x and top_y == eye_y) or (bottom_x == eye_x and bottom_y == eye_y):
        # The wall passes through the eye, so every line of sight touches it.
        return -inf, inf

    # An end that is level with the eye is straight to its left or right, which is an endless slope.
    if top_y == eye_y:
        top_slope = copysign(inf, top_x - eye_x)
    else:
        top_slope = (top_x - eye_x) / abs(top_y - eye_y)
    if bottom_y == eye_y:
        bottom_slope = copysign(inf, bottom_x - eye_x)
    else:
        bottom_slope = (bottom_x - eye_x) / abs(bottom_y - eye_y)

    if top_slope < bottom_slope:
        return top_slope, bottom_slope
    return bottom_slope, top_slope


def _unshaded(gap: Slopes, sorted_shadows: list[Slopes]) -> Iterator[Slopes]:
    """Yields the parts of a gap that no shadow covers. The shadow (0, 0.5) splits (-1, 1) into (-1, 0) and (0.5, 1)."""
    low, high = gap
    for shadow_low, shadow_high in sorted_shadows:
        if shadow_low >= high:
            break
        if shadow_low > low:
            yield low, shadow_low
        low = max(low, shadow_high)
    if low < high:
        yield low, high
