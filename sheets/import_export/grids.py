"""Finds the characters in a grid of cells: one in each row, one in each column, or one that is laid out as a form.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from rules.core.import_export.cells import Cell, RawCharacter
from rules.core.import_export.labels import NAME, Labels, fold
from rules.core.import_export.numbers import read_figure
from rules.core.text import COMMON_WORDS, Name, phrase
from rules.errors import InvalidError
from sheets.import_export import layouts, limits
from sheets.import_export.grid_cells import (
    LONGEST_HEADING,
    Grid,
    count_labels,
    describe_place,
    filled_cells,
    is_total_heading,
    name_columns,
    next_filled_column,
    slots_named,
    transpose,
    trim,
    width,
)

ROOM_FOR_TITLES = 50
LONGEST_PARTY = limits.MOST_CHARACTERS + ROOM_FOR_TITLES
"""A party fills at most this many rows. What runs on past them is a list of something else, such as a shop's goods."""
# A row that has one of these in place of a name is no character.
NOT_NAMES = {"sum", "average", "平均", "note", "notes", "remarks", "備註", "备注", "說明", "说明"}
FORM_LABEL_RATIO = 1.5
"""A grid is a form if it has more than this many times as many labels as its fullest row or column has."""
MOST_CELLS_IN_NAME_ROW = 6
LONGEST_QUOTE = 20


@dataclass
class FoundCharacters:
    """This holds the characters that were found in a file, as cells."""

    characters: list[RawCharacter] = field(default_factory=list)
    skipped: list[Name] = field(default_factory=list)
    """These are titles and the like, which belong to no character."""


class _Header(NamedTuple):
    """The header is the row of a grid that has the most labels."""

    row: int
    label_count: int


def find_characters(grid: Grid, labels: Labels) -> FoundCharacters:
    """Returns the characters in a grid of any layout.

    Raises TooLargeError if the grid is past a table's limits, and InvalidError if its layout cannot be told.
    """
    grid = [trim(line) for line in grid]
    while grid and not grid[-1]:
        grid.pop()
    if not grid:
        return FoundCharacters()
    # The rows are not counted yet, because a character may stand beside a list that has too many.
    limits.check_table(1, width(grid))
    return find_beside_long_list(grid, labels) or _read_by_layout(grid, labels)


def has_stats(character: RawCharacter, labels: Labels) -> bool:
    """Tells whether a main stat has a value. A title page or a blank template may have labels, but no such value."""
    return any(cell.text and labels.is_main_stat(cell.label) for cell in character.cells)


def _read_by_layout(grid: Grid, labels: Labels) -> FoundCharacters:
    """Works out whether the grid is a form, or a table of rows or of columns, and reads it as that."""
    limits.check_table(len(grid), width(grid))
    columns = transpose(grid)
    if layouts.has_base_and_total_columns(grid, labels):
        return FoundCharacters([layouts.read_form(grid, labels)])
    if layouts.has_base_and_total_columns(columns, labels):
        return FoundCharacters([layouts.read_form(columns, labels, transposed=True)])

    across = _find_header(grid, labels)
    down = _find_header(columns, labels)
    if across.label_count > down.label_count:
        header = grid[across.row]
    else:
        header = columns[down.row]
    labels_are_scattered = count_labels(grid, labels) > FORM_LABEL_RATIO * max(across.label_count, down.label_count)
    if labels_are_scattered or _has_values_outside_table(grid, header, labels):
        return FoundCharacters([layouts.read_form(grid, labels)])

    if across.label_count > down.label_count:
        return _read_table(grid, across.row, labels, transposed=False)
    if down.label_count > across.label_count:
        return _read_table(columns, down.row, labels, transposed=True)
    raise InvalidError("rows_or_columns", field="file")


def _find_header(grid: Grid, labels: Labels) -> _Header:
    """Returns the first of the rows that have the most labels."""
    header = _Header(row=0, label_count=0)
    for row, line in enumerate(grid):
        label_count = len(slots_named(line, labels))
        if label_count > header.label_count:
            header = _Header(row, label_count)
    return header


def _has_values_outside_table(grid: Grid, header: list[str], labels: Labels) -> bool:
    """Tells whether labels that are not in the header have values beside them, which happens only in a form.

    A name or a main stat is enough to tell. Of other numbers it takes two.
    """
    in_header = slots_named(header, labels)
    other_numbers = set()
    for line in grid:
        for column, cell in enumerate(line):
            slot = labels.find(cell) if cell else None
            if slot is None or slot.id in in_header:
                continue
            beside = next_filled_column(line, column)
            if beside is None:
                continue
            value = line[beside]
            if slot.id == NAME and not labels.find(value) and len(filled_cells([line])) <= MOST_CELLS_IN_NAME_ROW:
                return True
            if slot.kind == "number" and read_figure(value):
                if slot.is_main_stat:
                    return True
                other_numbers.add(slot.id)
    return len(other_numbers) > 1


def _read_table(grid: Grid, header_row: int, labels: Labels, transposed: bool) -> FoundCharacters:
    """Reads a character from each row below the header. `transposed` says that these rows are the file's columns."""
    header = list(grid[header_row])
    rows = []
    for row in range(header_row + 1, len(grid)):
        # A long table may repeat its header.
        if any(grid[row]) and grid[row] != header:
            rows.append(row)
    if rows and _is_subheader(grid[rows[0]]):
        header = _join_subheader(header, grid[rows.pop(0)])
    _label_name_column(header, labels)
    columns_of_names = name_columns(header, labels)

    contents = FoundCharacters()
    contents.skipped += filled_cells(grid[:header_row])
    for row in rows:
        line = grid[row]
        cells = []
        empty_cells = []
        for column, (label, text) in enumerate(zip_longest(header, line, fillvalue="")):
            if text:
                cells.append(Cell(label, text, describe_place(row, column, transposed)))
            elif labels.find(label):
                # An empty cell under a list's label says that the list is empty. That overrules the column
                # "More (JSON)", in which our own exports keep whatever has no column of its own.
                empty_cells.append(Cell(label, ""))

        has_name = not columns_of_names or _is_character_name(line, columns_of_names[0])
        if len(rows) == 1 or (has_name and len(cells) > 1):
            contents.characters.append(RawCharacter(cells + empty_cells))
        else:
            contents.skipped += filled_cells([line])
    return contents


def _is_subheader(line: list[str]) -> bool:
    """Tells whether a line holds headings such as base, bonus and total, and no numbers."""
    return any(map(is_total_heading, line)) and not any(map(read_figure, line))


def _join_subheader(header: list[str], subheader: list[str]) -> list[str]:
    """Returns one label for each column. A label that is merged over base, bonus and total belongs to the total."""
    joined = []
    label = ""
    for above, heading in zip_longest(header, subheader, fillvalue=""):
        # A merged label has its text in its first column only, and goes on for as long as there are headings.
        if above or not heading:
            label = above
        if label and is_total_heading(heading):
            joined.append(label)
        else:
            joined.append(f"{label} {heading}".strip())
    return joined


def _label_name_column(header: list[str], labels: Labels) -> None:
    """Labels the column before the first label as the name, if no other is. Names often stand under an empty corner."""
    if name_columns(header, labels):
        return
    for column, cell in enumerate(header):
        if cell:
            if column > 0:
                header[column - 1] = NAME
            return


def _is_character_name(line: list[str], column: int) -> bool:
    """Tells whether the line has a name in this column, and not a word such as "total" or "notes"."""
    if column >= len(line) or not line[column]:
        return False
    name = line[column]
    return not is_total_heading(name) and fold(name[:LONGEST_HEADING]) not in NOT_NAMES


def is_longer_than_a_party(grid: Grid) -> bool:
    filled_rows = sum(1 for line in grid if any(line))
    return filled_rows > LONGEST_PARTY


def find_beside_long_list(grid: Grid, labels: Labels) -> FoundCharacters | None:
    """Returns the one character that shares its grid with a long list, such as a shop's, or None.

    Raises InvalidError if more stats stand below the list, because they would be lost.
    """
    for rest, long_list in _ways_to_cut_off_list(grid):
        if count_labels(rest, labels) <= max(1, count_labels(long_list, labels)):
            continue
        if _has_stats_below(grid, long_list, labels):
            raise InvalidError("stats_below_list", field="file")
        contents = _read_by_layout(rest, labels)
        if len(contents.characters) == 1 and has_stats(contents.characters[0], labels):
            first_cell = filled_cells(long_list)[0]
            contents.skipped.append(phrase(COMMON_WORDS["long_list"], start=first_cell[:LONGEST_QUOTE]))
            return contents
    return None


def _ways_to_cut_off_list(grid: Grid) -> Iterator[tuple[Grid, Grid]]:
    """Yields the rest of the grid and the start of its long list, for each place where the list may stand."""
    filled_rows = [row for row, line in enumerate(grid) if any(line)]
    if len(filled_rows) <= LONGEST_PARTY:
        return
    end = filled_rows[LONGEST_PARTY]
    top = grid[:end]

    # The list may have columns of its own. They are those that are still filled below where any party would end.
    list_columns = set()
    for line in grid[end:]:
        for column, cell in enumerate(line):
            if cell:
                list_columns.add(column)
    yield _split_by_columns(top, list_columns)

    # The list may instead start below the last empty row.
    empty_rows = [row for row, line in enumerate(top) if not any(line)]
    gap = max(empty_rows, default=0)
    yield top[:gap], top[gap:]


def _split_by_columns(grid: Grid, columns: set[int]) -> tuple[Grid, Grid]:
    """Returns a copy of the grid with these columns emptied, and a grid of these columns alone."""
    rest = []
    taken = []
    for line in grid:
        rest_of_line = list(line)
        taken_from_line = []
        for column, cell in enumerate(line):
            if column in columns:
                rest_of_line[column] = ""
                taken_from_line.append(cell)
        rest.append(rest_of_line)
        taken.append(taken_from_line)
    return rest, taken


def _has_stats_below(grid: Grid, long_list: Grid, labels: Labels) -> bool:
    """Tells whether the bottom of the grid names at least two main stats that the start of the list does not."""
    filled_lines = [line for line in grid if any(line)]
    stats_below = _main_stats(filled_lines[LONGEST_PARTY:], labels)
    return len(stats_below - _main_stats(long_list, labels)) > 1


def _main_stats(grid: Grid, labels: Labels) -> set[str]:
    """Returns the ids of the main stats whose labels appear anywhere in the grid."""
    slot_ids = slots_named(filled_cells(grid), labels)
    return {slot_id for slot_id in slot_ids if labels.slots[slot_id].is_main_stat}
