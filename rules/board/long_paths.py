"""This module finds a path of any length.

A `Search` keeps a whole set of cells for each length, which is quick, but would fill the memory in a large maze. So it
gives up at `LONGEST`. A longer path is found here, by the usual form of Dijkstra's algorithm: one cell at a time.
"""

import heapq

from rules.board import cells, paths
from rules.board.cells import Cell, Cells
from rules.board.paths import Search, Waypoint


def _traced_back(end: Cell, lengths: dict[Cell, int], came_from: dict[Cell, Cell]) -> list[Waypoint]:
    path = [end]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return [Waypoint(cell, lengths[cell]) for cell in reversed(path)]


def _cell_by_cell(search: Search, goals: Cells) -> list[Waypoint] | None:
    goal_cells = set(cells.listed(goals))
    passable = set(cells.listed(search.passable))
    rough = set(cells.listed(search.rough))
    blocked = {direction: set(cells.listed(search.blocked[direction])) for direction in paths.DIRECTIONS}

    lengths = {search.start: 0}
    came_from: dict[Cell, Cell] = {}
    waiting = [(0, search.start)]
    while waiting:
        length, cell = heapq.heappop(waiting)
        if cell in goal_cells:
            return _traced_back(cell, lengths, came_from)
        for dx, dy in paths.DIRECTIONS:
            neighbour = (cell[0] + dx, cell[1] + dy)
            if neighbour not in passable or cell in blocked[dx, dy]:
                continue
            step = paths.step_length((dx, dy), search.diagonal)
            if neighbour in rough:
                step *= search.rough_cost
            if neighbour not in lengths or length + step < lengths[neighbour]:
                lengths[neighbour] = length + step
                came_from[neighbour] = cell
                heapq.heappush(waiting, (length + step, neighbour))
    return None


def path_to_nearest(search: Search, goals: Cells) -> list[Waypoint] | None:
    """Returns a shortest path to the nearest of some cells, or None if there is none. The search must go to LONGEST."""
    goals &= search.passable | cells.single(search.start)
    if not goals:
        return None
    for ring in search.rings:
        if ring & goals:
            return search.path_to(next(cells.listed(ring & goals)))
    has_given_up = len(search.rings) > paths.LONGEST
    return _cell_by_cell(search, goals) if has_given_up else None
