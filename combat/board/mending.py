"""This module mends what is too fine to notice in a map editor, and would matter in play.

Everything here is measured in hundredths of a cell, as in `rules.board.segments`.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from math import dist

from rules.board import segments
from rules.board.cells import Cell
from rules.board.doorways import NARROWEST
from rules.board.openings import foot_on
from rules.board.segments import UNIT, Point, Segment
from rules.board.state import Door
from rules.board.walls import Walls
from rules.errors import TooLargeError

HAIRLINE = 10
"""A gap that is narrower than this was not meant."""
SLIT = 40
"""A portal that is narrower than this is not for walking through."""
WIDENED = 76
"""A door of this width can be passed wherever it lies."""
MOST_COMPARISONS = 2_000_000
"""A real map needs far fewer than this to find its gaps. Thousands of walls heaped on one cell would take minutes."""


def _nearest_spot(segment: Segment, point: Point) -> tuple[float, float]:
    """Returns exactly where a segment is nearest to a point."""
    x1, y1, x2, y2 = segment
    fraction = min(1, max(0, foot_on(segment, point).along))
    return x1 + (x2 - x1) * fraction, y1 + (y2 - y1) * fraction


def _distance(segment: Segment, point: Point) -> float:
    return dist(point, _nearest_spot(segment, point))


def _length(segment: Segment) -> float:
    return dist(segment[:2], segment[2:])


def _joined(longer: Segment, shorter: Segment) -> Segment | None:
    """Returns the segment that covers two doors, or None if they are not parts of one door."""
    feet = [foot_on(longer, shorter[:2]), foot_on(longer, shorter[2:])]
    if any(foot.distance >= HAIRLINE for foot in feet):
        return None
    first, last = sorted(foot.along for foot in feet)
    overlap = (min(1, last) - max(0, first)) * _length(longer)
    lie_on_one_another = overlap > _length(shorter) / 2
    are_narrow_leaves = _length(longer) < NARROWEST and overlap > -HAIRLINE
    if not lie_on_one_another and not are_narrow_leaves:
        return None
    return segments.part(longer, min(0, first), max(1, last))


def merged_doors(doors: Iterable[Door], size: Cell) -> tuple[Door, ...]:
    """Returns the doors with those that lie on one another made into one, which is shut if any of them is.

    An editor writes a door and its frame as two portals. The leaves of a double door stay two doors, unless they
    are too narrow to be passed alone.
    """
    longest_first = sorted(enumerate(doors), key=lambda pair: -_length(segments.from_line(pair[1].line)))
    kept: dict[int, Door] = {}
    for number, door in longest_first:
        segment = segments.from_line(door.line)
        for kept_number, kept_door in kept.items():
            joined = _joined(segments.from_line(kept_door.line), segment)
            if joined is not None:
                line = segments.clip_to_board(segments.to_line(joined), *size) or kept_door.line
                kept[kept_number] = Door(line=line, open=kept_door.open and door.open)
                break
        else:
            kept[number] = door
    return tuple(kept[number] for number in sorted(kept))


def widened_doors(doors: Iterable[Door], walls: tuple[Segment, ...], size: Cell) -> tuple[Door, ...]:
    """Returns the doors, with each narrow one widened if it misses every step between the cells on its two sides.

    A door that is open may be a window, and is left as it is.
    """
    door_by_segment = {segments.from_line(door.line): door for door in doors}
    layout = Walls(size, walls, tuple(door_by_segment))
    widened = []
    for segment, door in door_by_segment.items():
        is_narrow = not door.open and SLIT <= _length(segment) < NARROWEST
        if is_narrow and layout.blocked(frozenset([segment])) == layout.blocked(frozenset()):
            growth = (WIDENED / _length(segment) - 1) / 2
            wider = segments.to_line(segments.part(segment, -growth, 1 + growth))
            widened.append(door.but(line=segments.clip_to_board(wider, *size) or door.line))
        else:
            widened.append(door)
    return tuple(widened)


def _bridge(corner: Point, target: Segment) -> Segment:
    """Returns the shortest wall from a corner that touches a segment."""
    x, y = _nearest_spot(target, corner)
    # The nearest spot of a slanted wall is seldom a whole number, so the bridge may have to reach just beyond it.
    ends = product(range(round(x) - 1, round(x) + 2), range(round(y) - 1, round(y) + 2))
    for end in sorted(ends, key=lambda end: dist(end, (x, y))):
        bridge = (*corner, *end)
        if segments.has_length(bridge) and segments.touch(bridge, target):
            return bridge
    return (*corner, round(x), round(y))


class _GapFinder:
    """This knows which walls pass through each cell, so that a corner is compared only with those near it."""

    def __init__(self) -> None:
        self.by_cell: dict[Cell, list[Segment]] = defaultdict(list)
        self.comparisons = 0

    def add(self, segment: Segment) -> None:
        for stretch in segments.split_by_cell(segment):
            self.by_cell[stretch.cells[0]].append(segment)

    def _count(self, comparisons: int) -> None:
        self.comparisons += comparisons
        if self.comparisons > MOST_COMPARISONS:
            raise TooLargeError("walls_too_dense", field="file")

    def _near(self, corner: Point) -> list[Segment]:
        """Returns the segments that are within a hairline of a corner, nearest first."""
        x, y = corner
        columns = {(x - HAIRLINE) // UNIT, (x + HAIRLINE) // UNIT}
        rows = {(y - HAIRLINE) // UNIT, (y + HAIRLINE) // UNIT}
        candidates: set[Segment] = set()
        for cell in product(columns, rows):
            candidates.update(self.by_cell[cell])
        self._count(len(candidates))
        by_distance = sorted((_distance(segment, corner), segment) for segment in candidates)
        return [segment for distance, segment in by_distance if distance < HAIRLINE]

    def _apart_from(self, start: Segment, others: list[Segment]) -> list[Segment]:
        """Returns those of the others that touch neither `start` nor any that is joined to it."""
        joined = [start]
        while joined and others:
            current = joined.pop()
            self._count(len(others))
            apart = []
            for other in others:
                if segments.touch(current, other):
                    joined.append(other)
                else:
                    apart.append(other)
            others = apart
        return others

    def bridges_from(self, corner: Point) -> list[Segment]:
        """Returns the walls that join a corner to all that it nearly touches."""
        own_wall, *others = self._near(corner)
        apart = self._apart_from(own_wall, others)
        bridges = []
        while apart:
            target, *others = apart
            bridge = _bridge(corner, target)
            if segments.has_length(bridge):
                bridges.append(bridge)
                self.add(bridge)
            apart = self._apart_from(target, others)
        return bridges


def hairline_bridges(obstacles: Iterable[Segment], size: Cell) -> list[Segment]:
    """Returns the short walls that close every hairline gap between these walls and doors."""
    finder = _GapFinder()
    corners = set()
    for segment in obstacles:
        finder.add(segment)
        corners.add(segment[:2])
        corners.add(segment[2:])
    bridges = []
    for corner in sorted(corners):
        for bridge in finder.bridges_from(corner):
            on_board = segments.clip_to_board(segments.to_line(bridge), *size)
            if on_board is not None:
                bridges.append(segments.from_line(on_board))
    return bridges
