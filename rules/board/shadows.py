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
        self.squares = {strip: [square for square, _ in pairs] for strip, pairs in self.filed.items()}

    def _past(self, strip: int, eye: Cell, depth: int, gaps: list[Slopes], ignored: Container[Segment]) -> list[Slopes]:
        """The gaps that are left on the far side of a strip."""
        filed, squares, left = self.filed.get(strip, []), self.squares.get(strip, []), []
        for low, high in gaps:
            first = bisect_left(squares, floor(eye[0] + low * (depth if low < 0 else depth - 1)))
            last = bisect_right(squares, eye[0] + high * (depth if high > 0 else depth - 1), first)
            if first == last:
                left.append((low, high))
            else:
                shadows = [_shadow(eye, piece) for _, piece in filed[first:last] if piece.whole not in ignored]
                left += _lit((low, high), sorted(shadows))
        return left

    def seen(self, eye: Cell, way: int, size: Cell, furthest: int, ignored: Container[Segment]) -> Cells:
        """One quarter of the view, toward higher rows if `way` is 1 and lower if it is -1."""
        (x, y), (width, height) = (eye[::-1], size[::-1]) if self.turned else (eye, size)
        stretch = cells.column if self.turned else cells.row
        seen, gaps = 0, [QUARTER]
        for depth in range(1, min(furthest, height - 1 - y if way > 0 else y) + 1):
            gaps = self._past(y + depth - 1 if way > 0 else y - depth, (x, y), depth, gaps, ignored)
            gaps = [(low, high) for low, high in gaps if x + high * depth > -1 and x + low * depth < width]
            for low, high in gaps:
                first, last = x + floor(low * depth + NUDGE) + 1, x + ceil(high * depth - NUDGE) - 1
                if first <= last and first < width and last >= 0:
                    seen |= stretch(y + way * depth, max(0, first), min(width - 1, last))
        return seen


def _shadow(eye: Cell, piece: Piece) -> Slopes:
    (near_x, near_y), (far_x, far_y), scale, _ = piece
    x, y = (eye[0] * UNIT + HALF) * scale, (eye[1] * UNIT + HALF) * scale
    if (x, y) in (piece.near, piece.far):
        return -inf, inf
    one = (near_x - x) / abs(near_y - y) if near_y != y else copysign(inf, near_x - x)
    other = (far_x - x) / abs(far_y - y) if far_y != y else copysign(inf, far_x - x)
    return (one, other) if one < other else (other, one)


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
