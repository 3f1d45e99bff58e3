"""An object, such as a statue or a tree, comes from a map file. It is seen itself, and hides what is behind it.

Its outline is among the board's walls. So each look is taken twice: once as usual, and once past the outlines.
From the top of an object, sight and light pass over its own outline, and over no other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import ceil

from rules.board import cells, paths, segments
from rules.board.cells import Cell, Cells
from rules.board.segments import Line, Segment
from rules.board.state import Board


def cells_inside(outline: Iterable[Line]) -> Cells:
    """Returns the cells whose centres are inside a closed outline, which may reach beyond the board."""
    crossings: dict[int, list[float]] = defaultdict(list)
    for x1, y1, x2, y2 in outline:
        first_row = max(0, ceil(min(y1, y2) - 0.5))
        stop_row = min(cells.LONGEST_SIDE, ceil(max(y1, y2) - 0.5))
        for row in range(first_row, stop_row):
            crossings[row].append(x1 + (x2 - x1) * (row + 0.5 - y1) / (y2 - y1))

    inside = 0
    for row, xs in crossings.items():
        # Along a row, the outline is entered and left by turns.
        xs.sort()
        for enters, leaves in zip(xs[::2], xs[1::2], strict=True):
            inside |= cells.block(ceil(enters - 0.5), row, ceil(leaves - 0.5) - 1, row)
    return inside


def without_outlines(board: Board) -> Board:
    """Returns a board whose objects hide nothing. A real wall that lies exactly under an outline stays."""
    walls = Counter(board.walls) - Counter(board.outlines)
    return board.but(walls=tuple(walls))


@lru_cache(maxsize=16)
def _whole_outlines(board: Board) -> list[tuple[Cells, frozenset[Segment]]]:
    """Returns each object's outline, pieced together by its ends, after the block of cells that it spans."""
    by_end = defaultdict(list)
    for line in board.outlines:
        by_end[line[:2]].append(line)
        by_end[line[2:]].append(line)
    real_walls = set(without_outlines(board).walls)

    outlines = []
    while by_end:
        ends = [next(iter(by_end))]
        lines = set()
        # The list grows as the loop follows the outline round.
        for end in ends:
            for line in by_end.pop(end, ()):
                lines.add(line)
                ends += [line[:2], line[2:]]
        xs, ys = zip(*ends, strict=True)
        spanned = cells.block(int(min(xs)), int(min(ys)), ceil(max(xs)) - 1, ceil(max(ys)) - 1)
        outlines.append((spanned, frozenset(segments.from_lines(lines - real_walls))))
    return outlines


def outline_under(board: Board, cell: Cell) -> frozenset[Segment]:
    """Returns the walls that outline the object on a cell, or none if there is no object."""
    if not cells.has(board.objects, cell):
        return frozenset()
    under: set[Segment] = set()
    for spanned, outline in _whole_outlines(board):
        if cells.has(spanned, cell):
            under |= outline
    return frozenset(under)


def with_bordering(objects: Cells, as_usual: Cells, past_outlines: Cells) -> Cells:
    """Returns what sight or light reaches: the usual cells, and each object that they border.

    `past_outlines` is what it would reach if there were no objects. So a real wall still hides any part of one.
    """
    area = as_usual
    candidates = objects & past_outlines
    newly_reached = as_usual
    while newly_reached:
        neighbours = 0
        for direction in paths.DIRECTIONS:
            neighbours |= cells.shifted(newly_reached, direction)
        newly_reached = neighbours & candidates & ~area
        area |= newly_reached
    return area
