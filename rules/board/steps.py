"""This module finds the steps between neighbouring cells that walls are in the way of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rules.board import cells, segments
from rules.board.cells import Cell, Cells
from rules.board.paths import Direction
from rules.board.segments import Segment
from rules.board.shadows import Strips

Step = tuple[Cell, Cell]
"""A step leads from a cell to one of its eight neighbours: `(start, end)`."""

FORWARD_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""A wall blocks a step both ways. So only these directions are tested, and their opposites follow from them."""


def crossing(strips: Strips) -> Iterator[tuple[Segment, Step]]:
    """Yields each wall of an index with each forward step whose line from centre to centre touches it."""
    # The index says which squares a wall passes through, so only the steps in those squares need a test.
    for y, pieces in strips.pieces.items():
        for x, piece in pieces:
            for start, end in _steps_in_square(x, y):
                is_on_board = min(*start, *end) >= 0
                if is_on_board and segments.touch(piece.obstacle.line, segments.between(start, end)):
                    yield piece.obstacle.wall, (start, end)


def _steps_in_square(x: int, y: int) -> tuple[Step, ...]:
    """Returns the steps within the square whose top left corner is the centre of the cell `(x, y)`.

    They are its top side, its left side and its two diagonals. Its other two sides belong to its neighbours.
    """
    top_left = (x, y)
    top_right = (x + 1, y)
    bottom_left = (x, y + 1)
    bottom_right = (x + 1, y + 1)
    return (top_left, top_right), (top_left, bottom_left), (top_left, bottom_right), (top_right, bottom_left)


def starts_by_direction(forward_steps: Iterable[Step]) -> dict[Direction, Cells]:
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
