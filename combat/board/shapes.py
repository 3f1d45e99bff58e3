"""This module writes cells and lines as the `d` attribute of an SVG path. One SVG unit is one cell.

Each row of the board gets a line of text to itself. A change to one row then makes only a small live update.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import floor

from rules.board import cells
from rules.board.cells import Cell, Cells
from rules.board.segments import Line

OPEN_DOOR_ALONG = 0.35
OPEN_DOOR_OUT = 0.85
"""An open door's free end is drawn this far along its doorway, and this far out from it, as fractions of its width."""


def area(marked: Cells) -> str:
    """Returns a path that fills a set of cells. The cells 2 to 4 of row 7 are the rectangle "M2 7H5v1H2z"."""
    rows: dict[int, str] = defaultdict(str)
    for y, first_x, last_x in cells.runs(marked):
        rows[y] += f"M{first_x} {y}H{last_x + 1}v1H{first_x}z"
    return "\n".join(rows.values())


def strokes(lines: Iterable[Line]) -> str:
    """Returns a path that draws these lines. Each is listed with the row in which it starts."""
    rows: dict[int, list[str]] = defaultdict(list)
    for x1, y1, x2, y2 in sorted(lines, key=lambda line: line[1]):
        rows[floor(y1)].append(f"M{x1:g} {y1:g} {x2:g} {y2:g}")
    return "\n".join("".join(row) for row in rows.values())


def open_door(doorway: Line) -> Line:
    """Returns the line that shows a door standing open. It is hinged at the doorway's first end."""
    x1, y1, x2, y2 = doorway
    dx = x2 - x1
    dy = y2 - y1
    free_x = x1 + OPEN_DOOR_ALONG * dx + OPEN_DOOR_OUT * dy
    free_y = y1 + OPEN_DOOR_ALONG * dy - OPEN_DOOR_OUT * dx
    return x1, y1, round(free_x, 2), round(free_y, 2)


def track(route: Iterable[Cell], size: int = 1) -> str:
    """Returns the path that the centre of a token of this size takes through these places."""
    centres = [f"{x + size / 2} {y + size / 2}" for x, y in route]
    return "M" + " ".join(centres)


def joined(numbers: Iterable[float]) -> str:
    """Returns a cell or a line as a form sends it, such as "3,4"."""
    return ",".join(f"{number:g}" for number in numbers)
