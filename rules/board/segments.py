"""Straight pieces of wall, in hundredths of a cell. Whole numbers make "touches" exact, and so sight mutual."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import gcd

from rules.board.cells import Cell

UNIT = 100
HALF = UNIT // 2

Line = tuple[float, float, float, float]
"""Two points in cells, as they are stored and shown."""
Segment = tuple[int, int, int, int]


def segment(line: Line) -> Segment:
    return round(line[0] * UNIT), round(line[1] * UNIT), round(line[2] * UNIT), round(line[3] * UNIT)


def line(piece: Segment) -> Line:
    return piece[0] / UNIT, piece[1] / UNIT, piece[2] / UNIT, piece[3] / UNIT


def between(one: Cell, other: Cell) -> Segment:
    """From centre to centre."""
    return one[0] * UNIT + HALF, one[1] * UNIT + HALF, other[0] * UNIT + HALF, other[1] * UNIT + HALF


def _straddles(piece: Segment, other: Segment) -> bool:
    x, y, dx, dy = piece[0], piece[1], piece[2] - piece[0], piece[3] - piece[1]
    return (dx * (other[1] - y) - dy * (other[0] - x)) * (dx * (other[3] - y) - dy * (other[2] - x)) <= 0


def touch(one: Segment, other: Segment) -> bool:
    for start, end in ((0, 2), (1, 3)):
        if max(one[start], one[end]) < min(other[start], other[end]):
            return False
        if max(other[start], other[end]) < min(one[start], one[end]):
            return False
    return _straddles(one, other) and _straddles(other, one)


def _ordered(piece: Segment) -> Segment:
    return piece if piece[:2] <= piece[2:] else (piece[2], piece[3], piece[0], piece[1])


def _course(piece: Segment) -> tuple[int, int, int]:
    """The same for all pieces of one endless line."""
    x, y, x2, y2 = _ordered(piece)
    common = gcd(x2 - x, y2 - y) or 1
    dx, dy = (x2 - x) // common, (y2 - y) // common
    return dx, dy, dx * y - dy * x


def merged(pieces: Iterable[Segment]) -> list[Segment]:
    """One form for one shape, however it was drawn: a joint in a straight wall would give a secret door away."""
    courses: dict[tuple[int, int, int], list[Segment]] = defaultdict(list)
    for piece in sorted(_ordered(each) for each in pieces if each[:2] != each[2:]):
        joined = courses[_course(piece)]
        if joined and piece[:2] <= joined[-1][2:]:
            joined[-1] = (*joined[-1][:2], *max(joined[-1][2:], piece[2:]))
        else:
            joined.append(piece)
    return [piece for joined in courses.values() for piece in joined]


def part(piece: Segment, start: float, end: float) -> Segment:
    """Between two shares of its length."""
    x, y, dx, dy = piece[0] + 1e-6, piece[1] + 1e-6, piece[2] - piece[0], piece[3] - piece[1]
    return round(x + dx * start), round(y + dy * start), round(x + dx * end), round(y + dy * end)


def share_in(piece: Segment, box: Segment) -> tuple[float, float] | None:
    """Where it enters and leaves a box that is given by two corners. None if it has no length inside."""
    start, end = 0.0, 1.0
    for axis in (0, 1):
        low, high = sorted((box[axis], box[axis + 2]))
        at, change = piece[axis], piece[axis + 2] - piece[axis]
        if change:
            enters, leaves = sorted(((low - at) / change, (high - at) / change))
            start, end = max(start, enters), min(end, leaves)
        elif not low <= at <= high:
            return None
    return (start, end) if start < end else None


def inside(piece: Segment, box: Segment) -> Segment | None:
    share = share_in(piece, box)
    found = part(piece, *share) if share else None
    return found if found and found[:2] != found[2:] else None


def outside(piece: Segment, box: Segment) -> list[Segment]:
    share = share_in(piece, box)
    parts = [part(piece, 0, share[0]), part(piece, share[1], 1)] if share else [piece]
    return [each for each in parts if each[:2] != each[2:]]


def with_gaps(walls: Iterable[Segment], doors: Iterable[Segment]) -> Iterator[Segment]:
    """What is left of the walls when the doors that run along them are set in."""
    gaps: dict[tuple[int, int, int], list[Segment]] = defaultdict(list)
    for door in merged(doors):
        gaps[_course(door)].append(door)
    for wall in walls:
        along, ends, left = gaps.get(_course(wall), []), _ordered(wall), [wall]
        first = bisect_right(along, ends[:2], key=lambda gap: gap[2:])
        for gap in along[first : bisect_left(along, ends[2:], key=lambda gap: gap[:2])]:
            left = [rest for piece in left for rest in outside(piece, gap)]
        yield from left


def by_cell(piece: Segment) -> Iterator[tuple[float, float, list[Cell]]]:
    """Its stretches from one grid line to the next, each with the cell that it is in, or the two that it is between."""
    shares = {0.0, 1.0}
    for at, to in ((piece[0], piece[2]), (piece[1], piece[3])):
        shares.update((edge - at) / (to - at) for edge in range(min(at, to) // UNIT * UNIT + UNIT, max(at, to), UNIT))
    dx, dy = piece[2] - piece[0], piece[3] - piece[1]
    for start, end in pairwise(sorted(shares)):
        x, y = int(piece[0] + dx * (start + end) / 2) // UNIT, int(piece[1] + dy * (start + end) / 2) // UNIT
        beside = [(x, y)]
        if dx == 0 and piece[0] % UNIT == 0 and x:
            beside.append((x - 1, y))
        if dy == 0 and piece[1] % UNIT == 0 and y:
            beside.append((x, y - 1))
        yield start, end, beside
