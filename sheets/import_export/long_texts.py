"""Spreads a text that is too long for one cell of a workbook over the columns to its right, and joins it again.

Each break is marked on both sides, so that a reader sees it and the spaces beside it are not trimmed away.
"""

from dataclasses import replace
from itertools import zip_longest

from rules.core.import_export.cells import Cell

MARK = "…"
LONGEST_PIECE = 16_000
"""A cell holds 32,767 units. An emoji takes two, and escaping can double the length of other text."""

Table = list[list[int | str]]


def spread(table: Table) -> Table:
    """Returns the table with as many more columns as its long texts need. The first row holds the labels."""
    columns: Table = []
    for label, *values in zip(*table, strict=True):
        pieces_by_row = [_split(value) for value in values]
        first_pieces, *later_columns = zip_longest(*pieces_by_row, fillvalue="")
        columns.append([label, *first_pieces])
        for pieces in later_columns:
            columns.append([_continued_label(label), *pieces])
    return [list(row) for row in zip(*columns, strict=True)]


def rejoin(cells: list[Cell]) -> list[Cell]:
    """Returns one character's cells, with each text that was spread over several in one piece again."""
    joined: list[Cell] = []
    for cell in cells:
        if joined and _continues(cell, joined[-1]):
            text = joined[-1].text.removesuffix(MARK) + cell.text.removeprefix(MARK)
            joined[-1] = replace(joined[-1], text=text)
        else:
            joined.append(cell)
    return joined


def _split(value: int | str) -> list[int | str]:
    """Returns the value in pieces that each fit in a cell."""
    if isinstance(value, int) or len(value) <= LONGEST_PIECE:
        return [value]
    pieces: list[int | str] = []
    for start in range(0, len(value), LONGEST_PIECE):
        end = start + LONGEST_PIECE
        piece = value[start:end]
        if start > 0:
            piece = MARK + piece
        if end < len(value):
            piece += MARK
        pieces.append(piece)
    return pieces


def _continued_label(label: int | str) -> str:
    return f"{label} {MARK}"


def _continues(cell: Cell, earlier: Cell) -> bool:
    has_both_marks = earlier.text.endswith(MARK) and cell.text.startswith(MARK)
    return has_both_marks and cell.label == _continued_label(earlier.label)
