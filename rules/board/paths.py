"""This module measures distances on the grid, and finds shortest paths.

Every length here is in half cells, which keeps it a whole number. A straight step is 2.
A diagonal step is 3 where the house rules count it as a cell and a half, and 2 where they count it as one cell.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rules.board import cells
from rules.board.cells import Cell, Cells

STRAIGHT = 2
LONG_DIAGONAL = 3
LONGEST = 1000
"""No search follows a path for longer than this."""

Direction = tuple[int, int]
"""A direction is one step to a neighbouring cell: `(dx, dy)`."""
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
"""Their order decides which path is chosen when several are equally short."""


def step_length(direction: Direction, diagonal: int) -> int:
    """Returns the length of one step on ground that is not rough, if a diagonal step is this long."""
    dx, dy = direction
    return diagonal if dx and dy else STRAIGHT


def distance(start: Cell, end: Cell, diagonal: int) -> int:
    """Returns the length of the shortest path between two cells on open ground, if a diagonal step is this long.

    From `(0, 0)` to `(5, 2)` is two diagonal steps and three straight ones.
    """
    across = abs(start[0] - end[0])
    down = abs(start[1] - end[1])
    diagonal_steps = min(across, down)
    straight_steps = max(across, down) - diagonal_steps
    return STRAIGHT * straight_steps + diagonal * diagonal_steps


def around(centre: Cell, radius: int, diagonal: int) -> Cells:
    """Returns the cells within a distance of `centre`. Walls make no difference."""
    x, y = centre
    area = 0
    most_rows = min(radius // STRAIGHT, cells.LONGEST_SIDE)
    # Each round works out how far sideways the circle reaches in the two rows that are `dy` from its centre.
    for dy in range(most_rows + 1):
        if diagonal * dy <= radius:
            # The row can be reached by diagonal steps alone. What is left of the radius goes on straight steps.
            dx = dy + (radius - diagonal * dy) // STRAIGHT
        else:
            # The row takes some straight steps. What is left of the radius pays for making the others diagonal.
            dx = (radius - STRAIGHT * dy) // (diagonal - STRAIGHT)
        row_above = cells.block(x - dx, y - dy, x + dx, y - dy)
        row_below = cells.block(x - dx, y + dy, x + dx, y + dy)
        area |= row_above | row_below
    return area


class Waypoint(NamedTuple):
    """A waypoint is one cell of a path, with the length of the path up to it."""

    cell: Cell
    length: int


@dataclass(frozen=True)
class Search:
    """A search finds the shortest paths from one cell, by Dijkstra's algorithm.

    It does not visit cells one at a time. All the cells at one distance form a *ring*, which is a single integer,
    so one shift takes a step from all of them. On open ground with long diagonals, the cells are in these rings:

        6 5 4 5 6
        5 3 2 3 5
        4 2 0 2 4
        5 3 2 3 5
        6 5 4 5 6
    """

    start: Cell
    furthest: int
    """The search stops at paths of this length."""
    blocked: dict[Direction, Cells]
    """For each direction, these are the cells that a wall or a shut door stops anyone from leaving that way."""
    passable: Cells
    """Only these cells may be entered."""
    rough: Cells
    diagonal: int
    """This is the length of a diagonal step."""
    rough_cost: int
    """A step into a `rough` cell counts this many times."""

    @cached_property
    def rings(self) -> list[Cells]:
        """Returns the rings. `rings[n]` holds the cells whose shortest path has the length `n`, and may be empty."""
        rings: list[Cells] = []
        # These are the cells that some step has led to, by the length of that path. A shorter path may yet be found.
        candidates: dict[int, Cells] = defaultdict(int)
        candidates[0] = cells.single(self.start)
        unreached = self.passable | candidates[0]
        for length in range(min(self.furthest, LONGEST) + 1):
            if not candidates:
                break
            ring = candidates.pop(length, 0) & unreached
            rings.append(ring)
            if not ring:
                continue
            # `a ^ b` removes `b` from `a` when all of `b` is in `a`. It is quicker than `a & ~b` on long integers.
            unreached ^= ring
            for direction in DIRECTIONS:
                stopped = ring & self.blocked[direction]
                entered = cells.shifted(ring ^ stopped, direction) & unreached
                rough = entered & self.rough
                step = step_length(direction, self.diagonal)
                candidates[length + step] |= entered ^ rough
                candidates[length + step * self.rough_cost] |= rough
        return rings

    def within(self, length: int) -> Cells:
        """Returns the cells that a path of at most this length leads to."""
        area = 0
        for ring in self.rings[: length + 1]:
            area |= ring
        return area

    def _length_to(self, goal: Cell) -> int | None:
        goal_bit = cells.single(goal)
        for length, ring in enumerate(self.rings):
            if ring & goal_bit:
                return length
        return None

    def _step_back(self, waypoint: Waypoint) -> Waypoint:
        """Returns the waypoint before this one: a neighbour that is in the right ring, with no wall between them."""
        x, y = waypoint.cell
        cost = self.rough_cost if cells.has(self.rough, waypoint.cell) else 1
        for direction in DIRECTIONS:
            neighbour = (x - direction[0], y - direction[1])
            length = waypoint.length - step_length(direction, self.diagonal) * cost
            is_in_ring = length >= 0 and cells.has(self.rings[length], neighbour)
            if is_in_ring and not cells.has(self.blocked[direction], neighbour):
                return Waypoint(neighbour, length)
        raise AssertionError("every cell in a ring was entered from an earlier one")

    def path_to(self, goal: Cell) -> list[Waypoint] | None:
        """Returns a shortest path from the start to `goal`, with both included, or None if the search found none."""
        length = self._length_to(goal)
        if length is None:
            return None
        # The rings do not record where each cell was entered from, so the path is traced back from the goal.
        path = [Waypoint(goal, length)]
        while path[-1].length > 0:
            path.append(self._step_back(path[-1]))
        path.reverse()
        return path
