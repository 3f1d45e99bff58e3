"""This module fits a door or a window into the wall that it is drawn on.

A hand cannot follow a slanted wall exactly. So each end of the opening moves onto the wall, and the wall is cut there.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations
from math import dist, hypot
from typing import NamedTuple

from rules.board import segments
from rules.board.segments import Point, Segment

DRAWN_REACH = 36
"""An end that is drawn by hand moves at most this far. The tools' points are up to 35 hundredths from any wall."""
PLANNED_REACH = 5
"""An end that comes with a whole map moves at most this far."""
THICKEST_WALL = 50
"""Two walls that run side by side at most this far apart are the two faces of one."""
LARGEST_KINK = 1.5
"""Rounding the ends of an opening puts them at most this far from the line of their wall."""
LEAST_ALONG = 0.85
"""An opening runs along a wall if this much of its length does, which allows an angle of about 30 degrees."""


class Foot(NamedTuple):
    """This is the point of a segment's endless line that is nearest to some other point."""

    along: float
    """This is 0 at the segment's start, and 1 at its end."""
    distance: float


def foot_on(segment: Segment, point: Point) -> Foot:
    """Returns how far along a segment a point is, and how far to its side."""
    x1, y1, x2, y2 = segment
    dx = x2 - x1
    dy = y2 - y1
    along = ((point[0] - x1) * dx + (point[1] - y1) * dy) / (dx * dx + dy * dy)
    distance = abs((point[1] - y1) * dx - (point[0] - x1) * dy) / hypot(dx, dy)
    return Foot(along, distance)


def _length(segment: Segment) -> float:
    return hypot(segment[2] - segment[0], segment[3] - segment[1])


def distance_between_ends(one: Segment, other: Segment) -> float:
    """Returns how far the ends of one segment must move, at most, to make it the other. Either may be reversed."""
    same_way = max(dist(one[:2], other[:2]), dist(one[2:], other[2:]))
    other_way = max(dist(one[:2], other[2:]), dist(one[2:], other[:2]))
    return min(same_way, other_way)


def _walls_along(opening: Segment, walls: Iterable[Segment], reach: int) -> list[Segment]:
    """Returns the walls that run beside some of an opening, and are within reach of it all the way that they do."""
    left, right = sorted(opening[0::2])
    top, bottom = sorted(opening[1::2])
    found = []
    for wall in walls:
        x1, y1, x2, y2 = wall
        if max(x1, x2) < left - reach or min(x1, x2) > right + reach:
            continue
        if max(y1, y2) < top - reach or min(y1, y2) > bottom + reach or not segments.has_length(wall):
            continue
        first, last = sorted(foot_on(wall, end).along for end in (opening[:2], opening[2:]))
        if (last - first) * _length(wall) < LEAST_ALONG * _length(opening):
            continue
        beside = segments.part(wall, max(0, first), min(1, last))
        if first >= 1 or last <= 0 or _length(beside) <= PLANNED_REACH:
            continue
        if all(foot_on(opening, end).distance <= reach for end in (beside[:2], beside[2:])):
            found.append(wall)
    return found


def _hosts(opening: Segment, walls: list[Segment]) -> list[Segment]:
    """Returns the nearest of these walls, with those that go on from it. The far face of a thick wall is left out."""
    middle = segments.part(opening, 0.5, 1)[:2]
    nearest, *others = sorted(walls, key=lambda wall: foot_on(wall, middle).distance)
    hosts = [nearest]
    ends = {nearest[:2], nearest[2:]}
    for wall in others:
        if wall[:2] in ends or wall[2:] in ends:
            hosts.append(wall)
            ends |= {wall[:2], wall[2:]}
    return hosts


def _moved_onto(walls: list[Segment], point: Point) -> Point:
    """Returns the nearest point of the first wall that a point is beside, or the point itself if there is none."""
    for wall in walls:
        along = foot_on(wall, point).along
        if 0 <= along <= 1:
            return segments.part(wall, along, 1)[:2]
    return point


def _left_of(wall: Segment, opening: Segment) -> list[Segment]:
    """Returns the parts of a wall before and after an opening. They reach its very ends, so that no crack is left."""
    first, last = sorted((opening[:2], opening[2:]), key=lambda end: foot_on(wall, end).along)
    pieces = []
    if foot_on(wall, first).along > 0:
        pieces.append((*wall[:2], *first))
    if foot_on(wall, last).along < 1:
        pieces.append((*last, *wall[2:]))
    return [piece for piece in pieces if segments.has_length(piece)]


class Fit(NamedTuple):
    """A fit says where an opening goes, and what is left of each wall that it cuts."""

    opening: Segment
    remains: dict[Segment, list[Segment]]

    def cut(self, walls: Iterable[Segment]) -> list[Segment]:
        """Returns the walls with the gap for the opening."""
        remaining = []
        for wall in walls:
            remaining.extend(self.remains.get(wall, [wall]))
        return remaining


def fit(opening: Segment, walls: Iterable[Segment], reach: int) -> Fit:
    """Returns how an opening fits into the walls. One that runs along none of them stays where it was drawn."""
    near = _walls_along(opening, walls, reach)
    if not near:
        return Fit(opening, {})
    hosts = _hosts(opening, near)
    fitted = (*_moved_onto(hosts, opening[:2]), *_moved_onto(hosts, opening[2:]))
    if not segments.has_length(fitted):
        return Fit(opening, {})
    return Fit(fitted, {wall: _left_of(wall, fitted) for wall in hosts})


def fit_through(opening: Segment, walls: list[Segment], reach: int) -> list[Fit]:
    """Returns how an opening fits into the nearest wall, and then into its far face if that wall is a double one."""
    near = fit(opening, walls, reach)
    # A whole map says for itself where its gaps are.
    if not near.remains or reach == PLANNED_REACH:
        return [near]
    far = fit(near.opening, near.cut(walls), THICKEST_WALL)
    return [near, far] if far.remains else [near]


def are_two_faces(one: Segment, other: Segment) -> bool:
    """Returns whether two openings are the same one, or lie in the two faces of a double wall."""
    return one == other or (distance_between_ends(one, other) <= THICKEST_WALL + LARGEST_KINK and _is_along(one, other))


def _is_along(one: Segment, other: Segment) -> bool:
    """Returns whether most of one segment runs beside another, unlike two leaves that stand end to end."""
    if not segments.has_length(other):
        return False
    first, last = sorted(foot_on(other, end).along for end in (one[:2], one[2:]))
    return min(last, 1) - max(first, 0) >= LEAST_ALONG


def _straight_through(joint: Point, meeting: list[Segment]) -> tuple[Segment, Segment, Segment] | None:
    """Returns two of the segments that meet at a point and run straight on, with the one that they make together."""
    for first, second in combinations(meeting, 2):
        start = first[2:] if first[:2] == joint else first[:2]
        end = second[2:] if second[:2] == joint else second[:2]
        whole = (*start, *end)
        if segments.has_length(whole):
            foot = foot_on(whole, joint)
            if 0 < foot.along < 1 and foot.distance <= LARGEST_KINK:
                return first, second, whole
    return None


def walled_up(walls: Iterable[Segment], doors: Collection[Segment]) -> list[Segment]:
    """Returns the walls as they were before these doors were fitted into them.

    The ends of a door in a slanted wall are rounded, and the kinks that this makes would give a secret door away.
    """
    pieces = {*walls, *doors}
    by_end = defaultdict(set)
    for piece in pieces:
        by_end[piece[:2]].add(piece)
        by_end[piece[2:]].add(piece)

    for door in sorted(doors):
        for joint in (door[:2], door[2:]):
            found = _straight_through(joint, sorted(by_end[joint] & pieces))
            if found is not None:
                first, second, whole = found
                pieces -= {first, second}
                pieces.add(whole)
                by_end[whole[:2]].add(whole)
                by_end[whole[2:]].add(whole)
    return sorted(pieces)
