"""This module answers what a board's walls and doors block: sight, light and steps.

Walls seldom change during play, so the answers are kept from one move to the next.
Whether a door is open does change, so each question names the doors that are open.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from rules.board import cells, paths, segments
from rules.board.cells import LONGEST_SIDE, Cell, Cells
from rules.board.paths import Direction
from rules.board.segments import UNIT, Segment
from rules.board.shadows import Strips

MOST_CACHED_FIELDS = 200
MOST_CACHED_GLOWS = 1000

Segments = tuple[Segment, ...]
Doors = frozenset[Segment]
Step = tuple[Cell, Cell]
"""A step leads from a cell to one of its eight neighbours: `(start, end)`."""

FORWARD_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""A wall blocks a step both ways. So only these directions are tested, and their opposites follow from them."""


class BlockedSteps(NamedTuple):
    """These are the steps in the forward directions that the walls block, and those that each door blocks if shut."""

    by_walls: set[Step]
    by_door: dict[Segment, set[Step]]


class Walls:
    """This holds the walls and doors of one board, with what has been worked out about them."""

    def __init__(self, size: Cell, walls: Segments, doors: Segments, windows: Segments = ()) -> None:
        self.windows = windows
        self.size = size
        self.walls = walls
        self.doors = doors
        self._fields: dict[tuple[Cell, Doors], Cells] = {}
        self._glows: dict[tuple[Cell, Doors, int, int], Cells] = {}

    @cached_property
    def _row_strips(self) -> Strips:
        """Returns the index of walls and doors that serves for looking north and south."""
        return Strips(self.walls + self.doors, turned=False)

    @cached_property
    def _column_strips(self) -> Strips:
        """Returns the index of walls and doors that serves for looking west and east."""
        return Strips(self.walls + self.doors, turned=True)

    def _look_around(self, eye: Cell, open_doors: Doors, most_cells: int) -> Cells:
        """Returns the cells in sight of `eye`, up to `most_cells` rows or columns away."""
        visible = cells.single(eye)
        for strips in (self._row_strips, self._column_strips):
            for direction in (1, -1):
                visible |= strips.visible_quarter(eye, direction, self.size, most_cells, open_doors)
        return visible

    def field(self, eye: Cell, open_doors: Doors) -> Cells:
        """Returns a cell's field of view: all the cells that can be seen from it, itself included."""
        key = (eye, open_doors)
        visible = self._fields.get(key)
        if visible is None:
            if len(self._fields) >= MOST_CACHED_FIELDS:
                self._fields.clear()
            visible = self._look_around(eye, open_doors, LONGEST_SIDE)
            self._fields[key] = visible
        return visible

    def glow(self, lamp: Cell, open_doors: Doors, radius: int, diagonal: int) -> Cells:
        """Returns the cells that a lamp lights. Its radius and the length of a diagonal step are in half cells."""
        radius_in_cells = radius // paths.STRAIGHT
        # Only the doors near the lamp are in the key, so opening a door leaves nearly every cached glow in use.
        nearby_doors = _doors_near(lamp, radius_in_cells + 1, open_doors)
        key = (lamp, nearby_doors, radius, diagonal)
        lit = self._glows.get(key)
        if lit is None:
            if len(self._glows) >= MOST_CACHED_GLOWS:
                self._glows.clear()
            visible = self._look_around(lamp, nearby_doors, radius_in_cells)
            lit = visible & paths.around(lamp, radius, diagonal)
            self._glows[key] = lit
        return lit

    @cached_property
    def _blocked_steps(self) -> BlockedSteps:
        """Returns the steps whose line from centre to centre touches a wall or a door."""
        by_walls: set[Step] = set()
        by_door: dict[Segment, set[Step]] = {door: set() for door in self.doors}
        # The index says which squares a wall passes through, so only the steps in those squares need a test.
        for y, pieces in Strips(self.walls + self.windows + self.doors, turned=False).pieces.items():
            for x, piece in pieces:
                blocked = by_door.get(piece.wall, by_walls)
                for start, end in _steps_in_square(x, y):
                    is_on_board = min(*start, *end) >= 0
                    if is_on_board and segments.touch(piece.wall, segments.between(start, end)):
                        blocked.add((start, end))
        return BlockedSteps(by_walls, by_door)

    @cached_property
    def _blocked_by_walls(self) -> dict[Direction, Cells]:
        return _starts_by_direction(self._blocked_steps.by_walls)

    def blocked(self, open_doors: Doors) -> dict[Direction, Cells]:
        """Returns, for each of the eight directions, the cells that cannot be left that way."""
        through_shut_doors: set[Step] = set()
        for door, steps in self._blocked_steps.by_door.items():
            if door not in open_doors:
                through_shut_doors |= steps
        by_doors = _starts_by_direction(through_shut_doors)
        by_walls = self._blocked_by_walls
        return {direction: by_walls[direction] | by_doors[direction] for direction in by_walls}

    @cached_property
    def cells_beside_door(self) -> dict[Segment, frozenset[Cell]]:
        """Returns, for each door, the cells from which it can be opened and shut.

        Those are the two ends of each step that the door blocks and no wall does.
        A door may be too short to block any step. It is then worked from the cells that it lies on.
        """
        by_walls, by_door = self._blocked_steps
        beside_door = {}
        for door, steps in by_door.items():
            beside: list[Cell] = []
            if steps:
                for start, end in steps - by_walls:
                    beside += [start, end]
            else:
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


def _steps_in_square(x: int, y: int) -> tuple[Step, ...]:
    """Returns the steps within the square whose top left corner is the centre of the cell `(x, y)`.

    They are its top side, its left side and its two diagonals. Its other two sides belong to its neighbours.
    """
    top_left = (x, y)
    top_right = (x + 1, y)
    bottom_left = (x, y + 1)
    bottom_right = (x + 1, y + 1)
    return (top_left, top_right), (top_left, bottom_left), (top_left, bottom_right), (top_right, bottom_left)


def _starts_by_direction(forward_steps: set[Step]) -> dict[Direction, Cells]:
    """Returns, for each of the eight directions, the cells from which one of these steps is taken, either way round."""
    starts: dict[Direction, list[Cell]] = defaultdict(list)
    for start, end in forward_steps:
        direction = (end[0] - start[0], end[1] - start[1])
        starts[direction].append(start)

    by_direction = {}
    for dx, dy in FORWARD_DIRECTIONS:
        forward_starts = cells.of(starts[dx, dy])
        by_direction[dx, dy] = forward_starts
        # The step back starts where the step forward ends.
        by_direction[-dx, -dy] = cells.shifted(forward_starts, (dx, dy))
    return by_direction


IndexedStretch = tuple[float, int, int]
"""This is the fraction of a wall at which a stretch of it starts, and the bits of the cells on its two sides.

The two bits are the same for a stretch that is inside a cell.
"""


@lru_cache(maxsize=16)
def _split_walls(walls: Walls, disguised_doors: Doors) -> dict[Segment, list[IndexedStretch]]:
    """Joins the walls and the disguised doors into whole walls, and returns each with its stretches, cell by cell."""
    stretches_by_wall = {}
    for wall in segments.merged([*walls.walls, *disguised_doors]):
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
