"""A text that is too long for one cell of a workbook goes on in the columns to its right.

Each break is marked on both sides, so that a reader sees it and the spaces beside it are not trimmed away.
"""

from dataclasses import replace

from rules.core.import_export.reading import Cell

MARK = "…"
LONGEST_PIECE = 16_000
"""A cell holds 32,767 units. An emoji takes two, and escaping can double the length of other text."""

Table = list[list[int | str]]


def _pieces(value: int | str) -> list[int | str]:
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


def _continued(label: int | str) -> str:
    return f"{label} {MARK}"


def spread(table: Table) -> Table:
    """Returns the table with as many more columns as its long texts need. The first row holds the labels."""
    columns: Table = []
    for label, *values in zip(*table, strict=True):
        split_values = [_pieces(value) for value in values]
        for number in range(max(map(len, split_values))):
            column = [_continued(label) if number else label]
            for pieces in split_values:
                column.append(pieces[number] if number < len(pieces) else "")
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _continues(cell: Cell, earlier: Cell) -> bool:
    return cell.label == _continued(earlier.label) and earlier.text.endswith(MARK) and cell.text.startswith(MARK)


def rejoined(cells: list[Cell]) -> list[Cell]:
    """Returns one character's cells with each text that was spread over several in one piece again."""
    whole: list[Cell] = []
    for cell in cells:
        if whole and _continues(cell, whole[-1]):
            text = whole[-1].text.removesuffix(MARK) + cell.text.removeprefix(MARK)
            whole[-1] = replace(whole[-1], text=text)
        else:
            whole.append(cell)
    return whole
