"""Which cells' centres can be seen from one cell's centre.

It looks north, south, east and west in turn, a quarter of the view each. Going outward from one row of centres to the
next, it keeps the slopes that are still open, and takes away the shadow of each wall that it meets within them. So
walls that are themselves in shadow cost nothing. A slope is one division of whole numbers, and so compares exactly.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from math import ceil, copysign, floor, inf
from typing import NamedTuple

from rules.board import cells
from rules.board.cells import Cell, Cells
from rules.board.segments import HALF, UNIT, Segment

QUARTER = (-1.001, 1.001)
"""Just wide enough to hold both diagonals."""
NUDGE = 1e-10

Slopes = tuple[float, float]


class Piece(NamedTuple):
    """The part of a wall that is between two rows of centres. Its ends are fractions, each over `scale`."""

    near: tuple[int, int]
    far: tuple[int, int]
    scale: int
    whole: Segment


def _pieces(x1: int, y1: int, x2: int, y2: int, whole: Segment) -> Iterator[tuple[int, int, Piece]]:
    """Each with its strip, and with every square of that strip that it touches."""
    if y1 > y2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    scale = y2 - y1 or 1
    for strip in range((y1 - HALF - 1) // UNIT, (y2 - HALF) // UNIT + 1):
        top, bottom = max(y1, strip * UNIT + HALF), min(y2, strip * UNIT + HALF + UNIT)
        xs = (x1, x2) if y1 == y2 else (x1 * scale + (top - y1) * (x2 - x1), x1 * scale + (bottom - y1) * (x2 - x1))
        piece = Piece((xs[0], top * scale), (xs[1], bottom * scale), scale, whole)
        first, last = (min(xs) - HALF * scale - 1) // (UNIT * scale), (max(xs) - HALF * scale) // (UNIT * scale)
        for square in range(first, last + 1):
            yield strip, square, piece


class Strips:
    """Walls filed by the squares whose corners are cells' centres. When it is `turned`, rows are columns."""

    def __init__(self, walls: Iterable[Segment], turned: bool) -> None:
        self.turned = turned
        found: dict[int, list[tuple[int, Piece]]] = defaultdict(list)
        for wall in walls:
            x1, y1, x2, y2 = (wall[1], wall[0], wall[3], wall[2]) if turned else wall
            for strip, square, piece in _pieces(x1, y1, x2, y2, wall):
                found[strip].append((square, piece))
        self.filed = {strip: sorted(pairs) for strip, pairs in found.items()}

    def _near(self, strip: int, first: int, last: int) -> list[tuple[int, Piece]]:
        filed = self.filed.get(strip, [])
        return filed[bisect_left(filed, (first,)) : bisect_right(filed, (last + 1,))]

    def _shadows(self, eye: Cell, strip: int, depth: int, gap: Slopes, ignored: Container[Segment]) -> list[Slopes]:
        low, high = gap
        first = floor(eye[0] + min(low * (depth - 1), low * depth))
        last = floor(eye[0] + max(high * (depth - 1), high * depth))
        return sorted(_shadow(eye, piece) for _, piece in self._near(strip, first, last) if piece.whole not in ignored)

    def seen(self, eye: Cell, way: int, size: Cell, furthest: int, ignored: Container[Segment]) -> Cells:
        """One quarter of the view, toward higher rows if `way` is 1 and lower if it is -1."""
        (x, y), (width, height) = (eye[::-1], size[::-1]) if self.turned else (eye, size)
        stretch = cells.column if self.turned else cells.row
        seen, gaps = 0, [QUARTER]
        for depth in range(1, min(furthest, height - 1 - y if way > 0 else y) + 1):
            strip = y + depth - 1 if way > 0 else y - depth
            gaps = [left for gap in gaps for left in _lit(gap, self._shadows((x, y), strip, depth, gap, ignored))]
            for low, high in gaps:
                first, last = max(0, x + floor(low * depth + NUDGE) + 1), min(width, x + ceil(high * depth - NUDGE)) - 1
                if first <= last:
                    seen |= stretch(y + way * depth, first, last)
        return seen


def _shadow(eye: Cell, piece: Piece) -> Slopes:
    x, y = (eye[0] * UNIT + HALF) * piece.scale, (eye[1] * UNIT + HALF) * piece.scale
    slopes = []
    for end_x, end_y in (piece.near, piece.far):
        if end_x == x and end_y == y:
            return -inf, inf
        slopes.append((end_x - x) / abs(end_y - y) if end_y != y else copysign(inf, end_x - x))
    return min(slopes), max(slopes)


def _lit(gap: Slopes, shadows: list[Slopes]) -> Iterator[Slopes]:
    """What is left of a gap. A shadow takes its own edges with it."""
    low, high = gap
    for start, end in shadows:
        if start >= high:
            break
        if start > low:
            yield low, start
        low = max(low, end)
    if low < high:
        yield low, high
