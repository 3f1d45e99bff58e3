"""Shortest paths. Lengths are in half cells, so a straight step is 2 and a diagonal one is a whole number too."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rules.board import cells
from rules.board.cells import Cell, Cells

STRAIGHT = 2
LONGEST = 1000
WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def distance(one: Cell, other: Cell, diagonal: int) -> int:
    short, long = sorted((abs(one[0] - other[0]), abs(one[1] - other[1])))
    return STRAIGHT * (long - short) + diagonal * short


def around(centre: Cell, radius: int, diagonal: int) -> Cells:
    """The cells within a distance, walls or no walls."""
    (x, y), found = centre, 0
    for dy in range(min(radius // STRAIGHT, cells.LONGEST_SIDE) + 1):
        if diagonal * dy <= radius:
            dx = dy + (radius - diagonal * dy) // STRAIGHT
        else:
            dx = (radius - STRAIGHT * dy) // (diagonal - STRAIGHT)
        found |= cells.block(x - dx, y - dy, x + dx, y - dy) | cells.block(x - dx, y + dy, x + dx, y + dy)
    return found


@dataclass(frozen=True)
class Search:
    """Dijkstra's, with all the cells at one distance taken together."""

    start: Cell
    furthest: int
    blocked: dict[Cell, Cells]
    passable: Cells
    rough: Cells
    diagonal: int
    rough_cost: int

    def _length(self, way: Cell) -> int:
        return self.diagonal if all(way) else STRAIGHT

    @cached_property
    def rings(self) -> list[Cells]:
        """By the length of the shortest path to them."""
        rings: list[Cells] = []
        waiting: dict[int, Cells] = defaultdict(int, {0: cells.one(self.start)})
        unreached = self.passable | waiting[0]
        while waiting and len(rings) <= min(self.furthest, LONGEST):
            here, ring = len(rings), waiting.pop(len(rings), 0) & unreached
            rings.append(ring)
            unreached ^= ring
            for way in WAYS if ring else ():
                entered = cells.shifted(ring ^ (ring & self.blocked[way]), way) & unreached
                rough = entered & self.rough
                waiting[here + self._length(way)] |= entered ^ rough
                waiting[here + self._length(way) * self.rough_cost] |= rough
        return rings

    def within(self, length: int) -> Cells:
        found = 0
        for ring in self.rings[: length + 1]:
            found |= ring
        return found

    def _step_back(self, cell: Cell, length: int) -> tuple[Cell, int]:
        cost = self.rough_cost if cells.has(self.rough, cell) else 1
        for way in WAYS:
            before, so_far = (cell[0] - way[0], cell[1] - way[1]), length - self._length(way) * cost
            if so_far >= 0 and cells.has(self.rings[so_far], before) and not cells.has(self.blocked[way], before):
                return before, so_far
        raise AssertionError("every cell in a ring was entered from an earlier one")

    def path_to(self, goal: Cell) -> list[tuple[Cell, int]] | None:
        """Each cell from the start on, with the length so far."""
        wanted = cells.one(goal)
        path = [(goal, length) for length, ring in enumerate(self.rings) if ring & wanted]
        while path and path[-1][1]:
            path.append(self._step_back(*path[-1]))
        return path[::-1] or None
