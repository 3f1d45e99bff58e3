"""This module says exactly where walls stand, for the tests of what they block.

A wall that runs through a cell's centre would cut that cell off from both sides. So every wall counts as lying a hair
up and to the left of where it was drawn. They all move together, and so walls that meet still meet.

A line that only grazes the end of a wall is blocked too, on whichever side it passes. So each end gets a *post*, which
reaches back to where the end was drawn. A wall through a centre gets none, since it does lie to one side.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rules.board import segments
from rules.board.cells import Cell
from rules.board.segments import UNIT, Point, Segment

HAIR_X = -0.0001
HAIR_Y = -0.0001618034
"""These are in hundredths of a cell. They are in the golden ratio, so no line between two centres runs that way."""


class Obstacle(NamedTuple):
    """An obstacle is a line that blocks the way, in hundredths of a cell."""

    line: segments.Line
    wall: Segment
    """This is the wall or door that it belongs to, as that is on the board."""


def moved_by_a_hair(wall: Segment) -> Obstacle:
    """Returns a wall where it counts as lying."""
    x1, y1, x2, y2 = wall
    return Obstacle((x1 + HAIR_X, y1 + HAIR_Y, x2 + HAIR_X, y2 + HAIR_Y), wall)


def _is_on(wall: Segment, point: Point) -> bool:
    return segments.touch(wall, (*point, *point))


def _walls_through_centres(walls: tuple[Segment, ...]) -> dict[Cell, list[Segment]]:
    """Returns the straight runs of wall that pass through some cell's centre, under each cell that they are in."""
    by_cell = defaultdict(list)
    for wall in segments.merged(walls):
        its_cells = [stretch.cells[0] for stretch in segments.split_by_cell(wall)]
        if any(_is_on(wall, segments.centre(cell)) for cell in its_cells):
            for cell in its_cells:
                by_cell[cell].append(wall)
    return by_cell


def _is_on_any(walls_by_cell: dict[Cell, list[Segment]], point: Point) -> bool:
    """Returns whether a point is on one of some walls. A point on a grid line is in the cells on both sides of it."""
    x, y = point
    for column in {(x - 1) // UNIT, x // UNIT}:
        for row in {(y - 1) // UNIT, y // UNIT}:
            if any(_is_on(wall, point) for wall in walls_by_cell.get((column, row), ())):
                return True
    return False


def obstacles_of(walls: tuple[Segment, ...]) -> Iterator[Obstacle]:
    """Yields the lines that some walls or doors block."""
    through_centres = _walls_through_centres(walls)
    for wall in walls:
        posts = [end for end in (wall[:2], wall[2:]) if not _is_on_any(through_centres, end)]
        if len(posts) == 2:
            # With both its posts, a moved wall blocks the same lines as the drawn one, which is a third of the work.
            yield Obstacle(wall, wall)
            continue
        yield moved_by_a_hair(wall)
        for x, y in posts:
            yield Obstacle((x, y, x + HAIR_X, y + HAIR_Y), wall)
