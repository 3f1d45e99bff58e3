"""Reads a grid that is laid out as a paper form, with each value beside its label or under it.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

from rules.core.import_export.cells import Cell, RawCharacter
from rules.core.import_export.labels import Labels
from rules.core.import_export.numbers import read_figure
from rules.core.import_export.slots import Slot
from sheets.import_export.grid_cells import (
    Grid,
    describe_place,
    is_part_heading,
    is_total_heading,
    name_columns,
    next_filled_column,
)

WIDEST_ENTRY = 30
"""A label and its values may span this many columns, since a merged cell counts as several."""
ROWS_SEARCHED_BELOW_HEADINGS = 5


def read_form(grid: Grid, labels: Labels, transposed: bool = False) -> RawCharacter:
    """Returns the one character on a form. `transposed` says that the rows of this grid are the file's columns."""
    return _FormReader(grid, labels, transposed).read()


def has_base_and_total_columns(grid: Grid, labels: Labels) -> bool:
    """Tells whether stats run down the page, beside columns that have headings such as base, bonus and total."""
    columns_of_names = set()
    for line in grid:
        columns_of_names.update(name_columns(line, labels))

    for row, line in enumerate(grid):
        headings = _heading_columns(line)
        if not headings:
            continue
        has_part = any(is_part_heading(line[column]) for column in headings)
        # A party's table may have a total too, but there it stands in the same row or column as the names.
        is_in_line_with_names = bool(name_columns(line, labels)) or columns_of_names.issuperset(headings)
        is_apart_from_names = bool(columns_of_names) and not is_in_line_with_names
        if not has_part and not is_apart_from_names:
            continue
        for line_below in grid[row + 1 : row + 1 + ROWS_SEARCHED_BELOW_HEADINGS]:
            left_of_headings = line_below[: headings[0]]
            if any(map(labels.is_main_stat, left_of_headings)):
                return True
    return False


def _heading_columns(line: list[str]) -> list[int]:
    """Returns the columns that the line heads as a total or a part of one. Before a number, such a word is a label."""
    columns = []
    for column, cell in enumerate(line):
        if not cell:
            continue
        if (is_total_heading(cell) or is_part_heading(cell)) and not _is_before_number(line, column):
            columns.append(column)
    return columns


def _is_before_number(line: list[str], column: int) -> bool:
    beside = next_filled_column(line, column)
    return beside is not None and read_figure(line[beside]) is not None


def _is_number_or_gauge(text: str) -> bool:
    """Tells whether the text is a number such as `12`, or a gauge such as `12/20`."""
    before_slash = text.partition("/")[0]
    return read_figure(before_slash) is not None


class _FormReader:
    """This reads a form from left to right and from top to bottom.

    It empties each cell that it uses, in its own copy of the grid. The next cell that is still filled is a label.
    """

    def __init__(self, grid: Grid, labels: Labels, transposed: bool) -> None:
        self.grid = [list(line) for line in grid]
        self.labels = labels
        self.transposed = transposed
        self.cells: list[Cell] = []
        # These are headings such as base, bonus and total, by column.
        self.headings: dict[int, str] = {}
        # These are the parts of totals, such as "力量 2", by their heading. They are kept for the notes.
        self.parts: dict[str, list[str]] = {}

    def read(self) -> RawCharacter:
        """Returns the character, with a cell for every label on the form."""
        for row, line in enumerate(self.grid):
            self._take_headings(line)
            for column in range(len(line)):
                if line[column]:
                    self._take_label(row, column)
        for heading, parts in self.parts.items():
            self.cells.append(Cell(heading, "、".join(parts)))
        return RawCharacter(self.cells)

    def _take_headings(self, line: list[str]) -> None:
        """Remembers the line's headings, if it has any. They hold for the rows below, until the next such line."""
        heading_columns = _heading_columns(line)
        if not heading_columns:
            return
        # Beside a known heading, any other word that is not a label is a heading too.
        self.headings = {}
        for column, cell in enumerate(line):
            if cell and not self.labels.knows(cell) and not read_figure(cell):
                self.headings[column] = cell
        for column in heading_columns:
            line[column] = ""

    def _take_label(self, row: int, column: int) -> None:
        """Makes a cell from the label at this place and its value. The cell is empty if the label has no value."""
        label = self.grid[row][column]
        self.grid[row][column] = ""
        slot = self.labels.find(label)
        if slot is None or slot.kind == "number":
            columns = self._breakdown_columns(row, column + 1)
            if columns:
                self._take_breakdown(label, row, columns)
                return
        place = self._find_value(slot, row, column)
        if place:
            self._take_value(label, *place)
        else:
            self.cells.append(Cell(label, ""))

    def _take_value(self, label: str, row: int, column: int) -> None:
        place = describe_place(row, column, self.transposed)
        self.cells.append(Cell(label, self.grid[row][column], place))
        self.grid[row][column] = ""

    def _breakdown_columns(self, row: int, start: int) -> list[int]:
        """Returns the filled columns from `start` on that stand under headings, and so hold one total and its parts."""
        line = self.grid[row]
        columns = []
        headings_passed: set[str] = set()
        for column in range(start, min(len(line), start + WIDEST_ENTRY)):
            heading = self.headings.get(column)
            text = line[column]
            if heading in headings_passed:
                break  # The headings begin again, for another block of stats.
            if text:
                if heading is None or self.labels.knows(text):
                    break
                if not read_figure(text) and any(map(is_total_heading, headings_passed)):
                    break  # A word after the total is the next label.
                columns.append(column)
            if heading:
                headings_passed.add(heading)
        return columns

    def _take_breakdown(self, label: str, row: int, columns: list[int]) -> None:
        """Takes the total as the label's value, and keeps its parts for the notes. With no total, the first counts."""
        total_column = columns[0]
        for column in columns:
            if is_total_heading(self.headings[column]):
                total_column = column
                break
        self._take_value(label, row, total_column)

        line = self.grid[row]
        for column in columns:
            if column != total_column:
                self.parts.setdefault(self.headings[column], []).append(f"{label} {line[column]}")
                line[column] = ""

    def _find_value(self, slot: Slot | None, row: int, column: int) -> tuple[int, int] | None:
        """Returns the row and column of the value for the label at this place. `slot` is None for an unknown label."""
        line = self.grid[row]
        beside = next_filled_column(line, column)
        if beside is not None and self._is_value_beside(slot, line, column, beside):
            return row, beside
        if slot is None:
            return None
        if self._is_value_below(slot, row, column):
            return row + 1, column
        # A main stat is seldom left empty, so words in its place are taken, and then pointed out as a mistake.
        if slot.is_main_stat and beside is not None and not self._is_label(line, beside):
            return row, beside
        return None

    def _is_value_beside(self, slot: Slot | None, line: list[str], column: int, beside: int) -> bool:
        """Tells whether the cell in the column `beside` is the value of the label in `column`."""
        text = line[beside]
        other_slot = self.labels.find(text)
        if slot and slot.kind == "rows" and other_slot:
            # 電腦 (computer) is a skill, but it is an item where it follows 物品 (gear) and has no level.
            return other_slot.sparse and next_filled_column(line, beside) is None
        if self.labels.knows(text):
            return False
        if beside == column + 1 or _is_number_or_gauge(text):
            return True
        # Words that stand farther off belong only to a label that takes words.
        return slot is not None and not slot.is_numeric and not self._is_label(line, beside)

    def _is_value_below(self, slot: Slot, row: int, column: int) -> bool:
        """Tells whether the cell under a label is its value."""
        if row + 1 >= len(self.grid):
            return False
        line = self.grid[row + 1]
        if column >= len(line) or not line[column]:
            return False
        # The cell may be a label itself, or the value of a label on its left.
        cell_and_its_left = line[max(0, column - WIDEST_ENTRY) : column + 1]
        if any(map(self.labels.knows, cell_and_its_left)):
            return False

        text = line[column]
        if slot.is_numeric:
            return _is_number_or_gauge(text)
        if is_total_heading(text) or is_part_heading(text):
            return False
        touches_number = column + 1 < len(line) and read_figure(line[column + 1]) is not None
        return not touches_number

    def _is_label(self, line: list[str], column: int) -> bool:
        """Tells whether a cell is a label. One that we do not know is told by the number after it."""
        return self.labels.knows(line[column]) or _is_before_number(line, column)
