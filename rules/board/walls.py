"""This module answers what a board's walls and doors block: sight, light and steps.

Walls seldom change during play, so the answers are kept from one move to the next.
Whether a door is open does change, so each question names the doors that are open.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import dist
from typing import NamedTuple

from rules.board import cells, doorways, obstacles, openings, paths, segments, steps
from rules.board.cells import LONGEST_SIDE, Cell, Cells
from rules.board.doorways import Doorway
from rules.board.paths import Direction
from rules.board.segments import UNIT, Point, Segment
from rules.board.shadows import Eye, Shadows
from rules.board.steps import Step

MOST_CACHED_FIELDS = 400
"""This holds the longest walk, so that its followers need no sight to be worked out again."""
MOST_CACHED_GLOWS = 1000
MOST_CACHED_DOORWAY_VIEWS = 600
MOST_CACHED_BLOCKS = 8

Segments = tuple[Segment, ...]
Doors = frozenset[Segment]


class BlockedSteps(NamedTuple):
    """These are the steps in the forward directions that the walls block, and those that each door blocks if shut."""

    by_walls: set[Step]
    by_door: dict[Segment, set[Step]]


class Walls:
    """This holds the walls, doors and windows of one board, with what has been worked out about them."""

    def __init__(self, size: Cell, walls: Segments, doors: Segments, windows: Segments = ()) -> None:
        self.size = size
        self.walls = walls
        self.doors = doors
        self.windows = windows
        self._fields: dict[tuple[Cell, Doors], Cells] = {}
        self._glows: dict[tuple[Cell, Point, Doors, int, int], Cells] = {}
        self._cells_of_lamps: dict[Point, Cell | None] = {}
        self._doorway_views: dict[tuple[Eye, Doors, int], Cells] = {}
        self._blocked: dict[tuple[Doors, int], dict[Direction, Cells]] = {}

    @cached_property
    def _opaque(self) -> Shadows:
        """Returns the index of all that stops sight."""
        return Shadows(self.size, obstacles.obstacles_of(self.walls + self.doors))

    @cached_property
    def _solid(self) -> Shadows:
        """Returns the index of all that stops a step."""
        if not self.windows:
            return self._opaque
        return Shadows(self.size, obstacles.obstacles_of(self.walls + self.windows + self.doors))

    @cached_property
    def _doorways(self) -> dict[Doorway, Shadows]:
        """Returns the doorways that lie off the grid, each with an index of its jambs."""
        found = {}
        for door in self.doors:
            doorway = doorways.doorway_of(door)
            if doorway is not None:
                found[doorway] = Shadows(self.size, [obstacles.moved_by_a_hair(jamb) for jamb in doorway.jambs])
        return found

    # Sight and light

    def _view_from_doorway(self, doorway: Doorway, open_doors: Doors, most_cells: int) -> Cells:
        key = (doorway.middle, open_doors, most_cells)
        view = self._doorway_views.get(key)
        if view is None:
            if len(self._doorway_views) >= MOST_CACHED_DOORWAY_VIEWS:
                self._doorway_views.clear()
            view = self._opaque.visible_from(doorway.middle, open_doors, most_cells)
            self._doorway_views[key] = view
        return view

    def _seen_round_jambs(self, eye: Cell, open_doors: Doors, most_cells: int) -> Cells:
        """Returns the cells that a line from `eye` reaches by bending through an open doorway."""
        visible = 0
        for doorway, jambs in self._doorways.items():
            # Some row of centres leads straight through a wider doorway.
            if doorway.size > 1 or doorway.door not in open_doors:
                continue
            # The doorway may be at one edge of what the eye can reach, and a cell at the other.
            view = self._view_from_doorway(doorway, open_doors, 2 * most_cells + 2)
            if cells.has(view, eye):
                visible |= view & ~jambs.visible_from(segments.centre(eye), frozenset(), LONGEST_SIDE)
        return visible

    def field(self, eye: Cell, open_doors: Doors) -> Cells:
        """Returns a cell's field of view: all the cells that can be seen from it, itself included."""
        key = (eye, open_doors)
        visible = self._fields.get(key)
        if visible is None:
            if len(self._fields) >= MOST_CACHED_FIELDS:
                self._fields.clear()
            visible = self._opaque.visible_from(segments.centre(eye), open_doors, LONGEST_SIDE)
            visible |= self._seen_round_jambs(eye, open_doors, LONGEST_SIDE)
            self._fields[key] = visible
        return visible

    def cell_of_lamp(self, point: Point) -> Cell | None:
        """Returns the nearest cell on a lamp's own side of the walls and doors, or None if it is walled in."""
        if point not in self._cells_of_lamps:
            if len(self._cells_of_lamps) >= MOST_CACHED_GLOWS:
                self._cells_of_lamps.clear()
            nearby = cells.listed(self._opaque.visible_from(point, frozenset(), 2))
            nearest = min(nearby, key=lambda cell: dist(point, segments.centre(cell)), default=None)
            self._cells_of_lamps[point] = nearest
        return self._cells_of_lamps.get(point)

    def glow(self, lamp: Cell, open_doors: Doors, radius: int, diagonal: int, point: Point | None = None) -> Cells:
        """Returns the cells that a lamp lights, from the centre of its cell or from an exact `point` in it.

        Its radius and the length of a diagonal step are in half cells.
        """
        point = point or segments.centre(lamp)
        most_cells = radius // paths.STRAIGHT + 1
        # Only the doors near the lamp are in the key, so opening a door leaves nearly every cached glow in use.
        nearby_doors = _doors_near(lamp, most_cells, open_doors)
        key = (lamp, point, nearby_doors, radius, diagonal)
        lit = self._glows.get(key)
        if lit is None:
            if len(self._glows) >= MOST_CACHED_GLOWS:
                self._glows.clear()
            visible = self._opaque.visible_from(point, nearby_doors, most_cells)
            nearest = self.cell_of_lamp(point) if nearby_doors else None
            if nearest is not None:
                visible |= self._seen_round_jambs(nearest, nearby_doors, most_cells)
            lit = visible & paths.around(lamp, radius, diagonal)
            self._glows[key] = lit
        return lit

    # Steps

    @cached_property
    def _blocked_steps(self) -> BlockedSteps:
        """Returns the steps whose line from centre to centre touches a wall, a window or a door."""
        by_walls: set[Step] = set()
        by_door: dict[Segment, set[Step]] = {door: set() for door in self.doors}
        for wall, step in steps.crossing(self._solid.rows):
            by_door.get(wall, by_walls).add(step)
        return BlockedSteps(by_walls, by_door)

    @cached_property
    def _blocked_by_walls(self) -> dict[Direction, Cells]:
        return steps.starts_by_direction(self._blocked_steps.by_walls)

    def _steps_round_jambs(self, doorway: Doorway, open_doors: Doors) -> list[Step]:
        """Returns the steps that cross a jamb, and can bend through the middle of its open doorway."""
        near = self._solid.visible_from(doorway.middle, open_doors, doorway.size + 1)
        crossing = steps.crossing(self._doorways[doorway].rows)
        return [(start, end) for _, (start, end) in crossing if cells.has(near, start) and cells.has(near, end)]

    def _find_blocked(self, open_doors: Doors, size: int) -> dict[Direction, Cells]:
        through_shut_doors: set[Step] = set()
        for door, crossing in self._blocked_steps.by_door.items():
            if door not in open_doors:
                through_shut_doors |= crossing
        round_jambs = []
        for doorway in self._doorways:
            if doorway.size == size and doorway.door in open_doors:
                round_jambs += self._steps_round_jambs(doorway, open_doors)

        by_walls = self._blocked_by_walls
        by_doors = steps.starts_by_direction(through_shut_doors)
        freed = steps.starts_by_direction(round_jambs)
        return {direction: (by_walls[direction] | by_doors[direction]) & ~freed[direction] for direction in by_walls}

    def blocked(self, open_doors: Doors, size: int = 1) -> dict[Direction, Cells]:
        """Returns, for each of the eight directions, the cells that cannot be left that way.

        A token can squeeze round the jambs of a doorway only if its `size` is the doorway's width.
        """
        key = (open_doors, size)
        blocked = self._blocked.get(key)
        if blocked is None:
            if len(self._blocked) >= MOST_CACHED_BLOCKS:
                self._blocked.clear()
            blocked = self._find_blocked(open_doors, size)
            self._blocked[key] = blocked
        return blocked

    @cached_property
    def cells_beside_door(self) -> dict[Segment, frozenset[Cell]]:
        """Returns, for each door, the cells from which it can be opened and shut.

        Those are the two ends of each step that opening the door allows.
        A door may be too short to block any step. It is then worked from the cells that it lies on.
        """
        by_walls, by_door = self._blocked_steps
        allowed = {door: crossing - by_walls for door, crossing in by_door.items()}
        for doorway in self._doorways:
            if doorway.size == 1:
                allowed[doorway.door].update(self._steps_round_jambs(doorway, frozenset([doorway.door])))

        beside_door = {}
        for door, its_steps in allowed.items():
            beside: list[Cell] = []
            for start, end in its_steps:
                beside += [start, end]
            if not its_steps and not by_door[door]:
                for stretch in segments.split_by_cell(door):
                    beside += stretch.cells
            beside_door[door] = frozenset(beside)
        return beside_door


@lru_cache(maxsize=16)
def cached_walls(size: Cell, walls: Segments, doors: Segments, windows: Segments = ()) -> Walls:
    """Returns the same `Walls` for the same layout, so its answers outlast other changes to the board."""
    return Walls(size, walls, doors, windows)


def _doors_near(cell: Cell, most_cells: int, doors: Doors) -> Doors:
    """Returns the doors that are partly within so many rows and columns of a cell."""
    x, y = cell
    left = (x - most_cells) * UNIT
    top = (y - most_cells) * UNIT
    right = (x + 1 + most_cells) * UNIT
    bottom = (y + 1 + most_cells) * UNIT
    box = (left, top, right, bottom)
    return frozenset(door for door in doors if segments.span_in_box(door, box))


IndexedStretch = tuple[float, int, int]
"""This is the fraction of a wall at which a stretch of it starts, and the bits of the cells on its two sides.

The two bits are the same for a stretch that is inside a cell.
"""


@lru_cache(maxsize=16)
def _split_walls(walls: Walls, disguised_doors: Doors) -> dict[Segment, list[IndexedStretch]]:
    """Joins the walls and the disguised doors into whole walls, and returns each with its stretches, cell by cell."""
    stretches_by_wall = {}
    for wall in segments.merged(openings.walled_up(walls.walls, disguised_doors)):
        stretches = []
        for stretch in segments.split_by_cell(wall):
            one_side = cells.index(stretch.cells[0])
            other_side = cells.index(stretch.cells[-1])
            stretches.append((stretch.start, one_side, other_side))
        stretches_by_wall[wall] = stretches
    return stretches_by_wall


def _known_parts(wall: Segment, stretches: list[IndexedStretch], known_digits: str) -> Iterator[Segment]:
    """Yields each unbroken part of a wall that has a known cell on at least one side."""
    part_start = None
    for start, one_side, other_side in stretches:
        is_known = known_digits[one_side] == "1" or known_digits[other_side] == "1"
        if is_known and part_start is None:
            part_start = start
        elif not is_known and part_start is not None:
            yield segments.part(wall, part_start, start)
            part_start = None
    if part_start is not None:
        yield segments.part(wall, part_start, 1)


@lru_cache(maxsize=8)
def walls_beside(walls: Walls, disguised_doors: Doors, known: Cells) -> tuple[Segment, ...]:
    """Returns the parts of the walls that are in or beside the `known` cells. Disguised doors count as more wall."""
    # Testing a bit copies much of a long integer. Reading a character of a text copies nothing.
    known_digits = cells.as_digits(known).ljust(cells.MOST_BITS, "0")
    parts = []
    for wall, stretches in _split_walls(walls, disguised_doors).items():
        for part in _known_parts(wall, stretches, known_digits):
            if segments.has_length(part):
                parts.append(part)
    # They are sorted from the top down, so that their order tells nothing of the walls that are not known.
    parts.sort(key=lambda part: (part[1], part))
    return tuple(parts)


def windows_beside(walls: Walls, known: Cells) -> Segments:
    """Returns the parts of the windows that are in or beside the `known` cells."""
    if not walls.windows:
        return ()
    return walls_beside(cached_walls(walls.size, walls.windows, ()), frozenset(), known)
