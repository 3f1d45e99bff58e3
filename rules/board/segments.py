"""A segment is a straight piece of wall, a door or a line of sight, measured in whole hundredths of a cell.

Walls are stored and shown as a `Line`, in cells. The line `(1, 0, 1, 2.5)` is the segment `(100, 0, 100, 250)`.
The cell `(0, 0)` reaches from 0 to 100 each way, and has its centre at `(50, 50)`.

A line of sight often passes exactly through the end of a wall. With floats, rounding could let it through in one
direction and stop it in the other. With whole numbers `touch` is exact, so whoever sees can also be seen.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from rules.board.cells import Cell

UNIT = 100
"""This is the length of a cell's side."""
HALF = UNIT // 2
TIE_BREAK = 1e-6
"""This is added before rounding, so that an exact half rounds up even if a float has fallen just short of it."""

Line = tuple[float, float, float, float]
"""A line is `(x1, y1, x2, y2)` in cells."""
Segment = tuple[int, int, int, int]
"""A segment is `(x1, y1, x2, y2)` in hundredths of a cell. So `[:2]` is its start, and `[2:]` is its end."""
Point = tuple[int, int]
"""A point is `(x, y)` in hundredths of a cell."""
Box = tuple[int, int, int, int]
"""A box is a rectangle, given by two opposite corners in hundredths of a cell."""
Course = tuple[int, int, int]
"""A course identifies the endless straight line on which a segment lies."""


def from_line(line: Line) -> Segment:
    """Returns a line in hundredths of a cell, rounded to whole numbers."""
    x1, y1, x2, y2 = line
    return round(x1 * UNIT), round(y1 * UNIT), round(x2 * UNIT), round(y2 * UNIT)


def to_line(segment: Segment) -> Line:
    """Returns a segment in cells."""
    x1, y1, x2, y2 = segment
    return x1 / UNIT, y1 / UNIT, x2 / UNIT, y2 / UNIT


def from_point(point: tuple[float, float]) -> Point:
    """Returns a point in hundredths of a cell, rounded to whole numbers."""
    return round(point[0] * UNIT), round(point[1] * UNIT)


def from_lines(lines: Iterable[Line]) -> tuple[Segment, ...]:
    """Returns several lines in hundredths of a cell."""
    return tuple(from_line(line) for line in lines)


def to_lines(segments: Iterable[Segment]) -> tuple[Line, ...]:
    """Returns several segments in cells."""
    return tuple(to_line(segment) for segment in segments)


def centre(cell: Cell) -> Point:
    """Returns the centre of a cell."""
    return cell[0] * UNIT + HALF, cell[1] * UNIT + HALF


def between(start: Cell, end: Cell) -> Segment:
    """Returns the segment from the centre of one cell to the centre of another."""
    return (*centre(start), *centre(end))


def has_length(segment: Segment) -> bool:
    """Returns whether a segment's ends are two different points."""
    return segment[:2] != segment[2:]


def _line_splits(segment: Line, other: Line) -> bool:
    """Returns whether the endless line through `segment` passes between the ends of `other`, or through one of them."""
    x1, y1, x2, y2 = segment
    dx = x2 - x1
    dy = y2 - y1
    # This cross product is positive for a point on one side of the line, negative on the other, and 0 on the line.
    side_of_start = dx * (other[1] - y1) - dy * (other[0] - x1)
    side_of_end = dx * (other[3] - y1) - dy * (other[2] - x1)
    return side_of_start * side_of_end <= 0


def touch(first: Line, second: Line) -> bool:
    """Returns whether two segments have any point in common, even an end.

    The line of sight `(50, 50, 150, 50)` touches the wall `(100, 50, 100, 300)`, which begins exactly on it.
    It misses the wall `(100, 51, 100, 300)`.
    """
    # The segments must overlap from left to right, and from top to bottom.
    # This also tells apart two segments that lie on one line with a gap between them.
    for start, end in ((0, 2), (1, 3)):
        if max(first[start], first[end]) < min(second[start], second[end]):
            return False
        if max(second[start], second[end]) < min(first[start], first[end]):
            return False
    return _line_splits(first, second) and _line_splits(second, first)


def _ordered(segment: Segment) -> Segment:
    """Returns a segment with its left end first, or with its top end first if it is upright."""
    if segment[:2] <= segment[2:]:
        return segment
    x1, y1, x2, y2 = segment
    return x2, y2, x1, y1


def _course(segment: Segment) -> Course:
    """Returns a key that two segments share only if they lie on the same endless line.

    The key is the direction in its lowest terms, and a number that tells parallel lines apart.
    Both `(0, 100, 200, 200)` and `(800, 500, 400, 300)` have the course `(2, 1, 200)`.
    """
    x1, y1, x2, y2 = _ordered(segment)
    divisor = gcd(x2 - x1, y2 - y1) or 1
    dx = (x2 - x1) // divisor
    dy = (y2 - y1) // divisor
    return dx, dy, dx * y1 - dy * x1


def merged(segments: Iterable[Segment]) -> list[Segment]:
    """Returns the segments with those joined that meet or overlap along one line.

    One shape then has one form, however it was drawn. A joint in a straight wall would give a secret door away.
    """
    in_order = sorted(_ordered(segment) for segment in segments if has_length(segment))
    by_course: dict[Course, list[Segment]] = defaultdict(list)
    for segment in in_order:
        on_course = by_course[_course(segment)]
        # Along one line, comparing two points as tuples tells which of them comes first.
        if on_course and segment[:2] <= on_course[-1][2:]:
            previous = on_course[-1]
            further_end = max(previous[2:], segment[2:])
            on_course[-1] = (*previous[:2], *further_end)
        else:
            on_course.append(segment)

    joined = []
    for on_course in by_course.values():
        joined.extend(on_course)
    return joined


def part(segment: Segment, start: float, end: float) -> Segment:
    """Returns the part of a segment between two fractions of its length. From 0 to 0.5 is its first half."""
    x1, y1, x2, y2 = segment
    dx = x2 - x1
    dy = y2 - y1
    x = x1 + TIE_BREAK
    y = y1 + TIE_BREAK
    return round(x + dx * start), round(y + dy * start), round(x + dx * end), round(y + dy * end)


def span_in_box(segment: Segment, box: Box) -> tuple[float, float] | None:
    """Returns the fractions of its length at which a segment enters and leaves a box.

    The segment `(0, 50, 400, 50)` is in the box `(100, 0, 200, 100)` from 0.25 to 0.5.
    The result is None if the segment misses the box, or touches it at only one point.
    """
    start = 0.0
    end = 1.0
    # The span is narrowed to the box's left and right sides, and then to its top and bottom.
    for axis in (0, 1):
        low, high = sorted((box[axis], box[axis + 2]))
        origin = segment[axis]
        change = segment[axis + 2] - origin
        if change:
            enters, leaves = sorted(((low - origin) / change, (high - origin) / change))
            start = max(start, enters)
            end = min(end, leaves)
        elif not low <= origin <= high:
            return None
    if start < end:
        return start, end
    return None


def outside(segment: Segment, box: Box) -> list[Segment]:
    """Returns the parts of a segment that are outside a box. There are at most two."""
    span = span_in_box(segment, box)
    if span is None:
        pieces = [segment]
    else:
        enters, leaves = span
        pieces = [part(segment, 0, enters), part(segment, leaves, 1)]
    return [piece for piece in pieces if has_length(piece)]


def clip_to_board(line: Line, width: int, height: int) -> Line | None:
    """Returns the part of a line that is on a board of this many cells, or None if there is no such part."""
    segment = from_line(line)
    span = span_in_box(segment, (0, 0, width * UNIT, height * UNIT))
    if span is None:
        return None
    clipped = part(segment, *span)
    if not has_length(clipped):
        return None
    return to_line(clipped)


def with_gaps(walls: Iterable[Segment], doors: Iterable[Segment]) -> Iterator[Segment]:
    """Yields what is left of the walls once a gap is cut for each door that runs along one of them."""
    gaps_by_course: dict[Course, list[Segment]] = defaultdict(list)
    for door in merged(doors):
        gaps_by_course[_course(door)].append(door)

    for wall in walls:
        gaps = gaps_by_course.get(_course(wall), [])
        # The gaps are in order along the line, so a binary search finds those that overlap this wall.
        ordered_wall = _ordered(wall)
        first = bisect_right(gaps, ordered_wall[:2], key=lambda gap: gap[2:])
        stop = bisect_left(gaps, ordered_wall[2:], key=lambda gap: gap[:2])
        pieces = [wall]
        for gap in gaps[first:stop]:
            pieces = cut_out(pieces, gap)
        yield from pieces


def cut_out(segments: Iterable[Segment], box: Box) -> list[Segment]:
    """Returns the parts of several segments that are outside a box."""
    remaining = []
    for segment in segments:
        remaining.extend(outside(segment, box))
    return remaining


class Stretch(NamedTuple):
    """A stretch is the part of a segment from one grid line to the next. Its ends are fractions of the segment."""

    start: float
    end: float
    cells: list[Cell]
    """These are the one cell that it is in, or the two cells that it runs between."""


def _grid_crossings(start: int, end: int) -> list[float]:
    """Returns the fractions of the way from one coordinate to another at which a grid line is crossed."""
    first_grid_line = min(start, end) // UNIT * UNIT + UNIT
    grid_lines = range(first_grid_line, max(start, end), UNIT)
    return [(grid_line - start) / (end - start) for grid_line in grid_lines]


def split_by_cell(segment: Segment) -> Iterator[Stretch]:
    """Yields the stretches into which the grid cuts a segment, from its start to its end."""
    x1, y1, x2, y2 = segment
    dx = x2 - x1
    dy = y2 - y1
    is_between_columns = dx == 0 and x1 % UNIT == 0
    is_between_rows = dy == 0 and y1 % UNIT == 0
    cuts = {0.0, 1.0, *_grid_crossings(x1, x2), *_grid_crossings(y1, y2)}
    for start, end in pairwise(sorted(cuts)):
        # The middle of a stretch tells which cell it is in.
        x = int(x1 + dx * (start + end) / 2) // UNIT
        y = int(y1 + dy * (start + end) / 2) // UNIT
        beside = [(x, y)]
        if is_between_columns and x != 0:
            beside.append((x - 1, y))
        if is_between_rows and y != 0:
            beside.append((x, y - 1))
        yield Stretch(start, end, beside)
