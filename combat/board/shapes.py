"""Cells and lines as the data of SVG paths, a row of the board to a line of text, so that a patch is small."""

from collections.abc import Iterable
from itertools import groupby
from math import floor

from rules.board import cells
from rules.board.cells import Cell, Cells
from rules.board.segments import Line


def area(marked: Cells) -> str:
    rows = groupby(cells.runs(marked), key=lambda run: run[0])
    return "\n".join("".join(f"M{x} {y}H{last + 1}v1H{x}z" for y, x, last in runs) for _, runs in rows)


def strokes(lines: Iterable[Line]) -> str:
    rows = groupby(sorted(lines, key=lambda line: line[1]), key=lambda line: floor(line[1]))
    return "\n".join("".join("M{:g} {:g} {:g} {:g}".format(*line) for line in row) for _, row in rows)


def swung(line: Line) -> Line:
    """An open door, turned on its first end."""
    x, y, dx, dy = line[0], line[1], line[2] - line[0], line[3] - line[1]
    return x, y, round(x + 0.35 * dx + 0.85 * dy, 2), round(y + 0.35 * dy - 0.85 * dx, 2)


def track(passed: Iterable[Cell]) -> str:
    return "M" + " ".join(f"{x + 0.5} {y + 0.5}" for x, y in passed)


def joined(numbers: Iterable[float]) -> str:
    """As a form sends a cell or a line."""
    return ",".join(f"{number:g}" for number in numbers)
