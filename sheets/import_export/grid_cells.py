"""Holds the small questions that every reader of a grid asks about its rows and cells.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

from collections.abc import Iterable
from itertools import chain, zip_longest

from rules.core.import_export.labels import NAME, TOTALS, Labels, fold
from rules.core.text import COMMON_WORDS, Text, phrase

Grid = list[list[str]]
"""A grid is the rows of a table. They may differ in length, and an empty cell is an empty text."""

PART_HEADINGS = {
    *("base", "bonus", "mod", "modifier", "基礎", "基础", "基礎值", "基础值", "基本", "基本值", "初始", "初始值"),
    *("內在", "内在", "加值", "加成", "修正", "調整值", "调整值"),
}
"""These are the headings of the columns that a total is made of."""
LONGEST_HEADING = 20
ALPHABET_LENGTH = 26


def describe_place(row: int, column: int, transposed: bool) -> Text:
    """Returns a cell's place as a spreadsheet names it, such as "Row 3, column B". The arguments count from 0.

    `transposed` says that the rows of the grid are the columns of the file.
    """
    if transposed:
        return describe_place(column, row, transposed=False)
    letters = ""
    remaining = column + 1
    while remaining:
        remaining, letter = divmod(remaining - 1, ALPHABET_LENGTH)
        letters = chr(ord("A") + letter) + letters
    return phrase(COMMON_WORDS["cell_at"], row=row + 1, column=letters)


def transpose(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue="")]


def width(grid: Grid) -> int:
    return max(map(len, grid), default=0)


def filled_cells(grid: Grid) -> list[str]:
    """Returns the cells that are not empty, row by row."""
    return [cell for cell in chain.from_iterable(grid) if cell]


def slots_named(cells: Iterable[str], labels: Labels) -> set[str]:
    """Returns the ids of the slots that the cells are labels for."""
    slot_ids = set()
    for cell in cells:
        if not cell:
            continue
        slot = labels.find(cell)
        if slot:
            slot_ids.add(slot.id)
    return slot_ids


def count_labels(grid: Grid, labels: Labels) -> int:
    """Returns how many different slots are named anywhere in the grid."""
    return len(slots_named(chain.from_iterable(grid), labels))


def name_columns(line: list[str], labels: Labels) -> list[int]:
    """Returns the columns in which the line has a label for the character's name."""
    columns = []
    for column, cell in enumerate(line):
        if cell and NAME in slots_named([cell], labels):
            columns.append(column)
    return columns


def is_total_heading(cell: str) -> bool:
    return fold(cell[:LONGEST_HEADING]) in TOTALS


def is_part_heading(cell: str) -> bool:
    return fold(cell[:LONGEST_HEADING]) in PART_HEADINGS


def next_filled_column(line: list[str], column: int) -> int | None:
    """Returns the column of a cell's neighbour on the right, or None if it has none.

    A merged cell is saved as its text and then empty cells, so its neighbour is the next cell that is filled.
    """
    for later in range(column + 1, len(line)):
        if line[later]:
            return later
    return None


def trim(line: list[str]) -> list[str]:
    """Returns the line without the spaces round each cell, and without the empty cells at its end."""
    cells = [cell.strip() for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return cells
