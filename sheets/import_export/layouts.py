"""Reading a grid that is laid out as a paper form, with each value beside its label or under it."""

from itertools import zip_longest

from rules.core.import_export.labels import NAME, TOTALS, Labels, folded
from rules.core.import_export.numbers import figure
from rules.core.import_export.reading import Cell, Paper
from rules.core.text import COMMON_WORDS, Text, phrase

Grid = list[list[str]]

PARTS = {
    *("base", "bonus", "mod", "modifier", "基礎", "基础", "基礎值", "基础值", "基本", "基本值", "初始", "初始值"),
    *("內在", "内在", "加值", "加成", "修正", "調整值", "调整值"),
}
"""The headings of the columns that a total is made of."""
REACH = 30
"""How many columns a label and its parts may span, since merged cells count as several."""


def place_of(row: int, column: int, turned: bool = False) -> Text:
    if turned:
        row, column = column, row
    letters, left = "", column + 1
    while left:
        left, letter = divmod(left - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return phrase(COMMON_WORDS["cell_at"], row=row + 1, column=letters)


def turn(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue="")]


def known_in(cells: list[str], labels: Labels) -> set[str]:
    return {slot.id for cell in cells if cell and (slot := labels.find(cell))}


def is_total(cell: str) -> bool:
    return folded(cell[:20]) in TOTALS


def is_part(cell: str) -> bool:
    return folded(cell[:20]) in PARTS


def filled_after(line: list[str], column: int) -> int | None:
    """A merged cell is saved as its text and then empty cells, so its neighbour is the next one that is filled."""
    return next((later for later in range(column + 1, len(line)) if line[later]), None)


def _headings(line: list[str]) -> list[int]:
    """The columns that this line heads as a total or a part of one. With a number after it, such a word is a label."""
    columns = []
    for column, cell in enumerate(line):
        if cell and (is_total(cell) or is_part(cell)):
            beside = filled_after(line, column)
            if beside is None or figure(line[beside]) is None:
                columns.append(column)
    return columns


def has_breakdown(grid: Grid, labels: Labels) -> bool:
    """Whether stats run down the page under headings such as base, bonus and total."""
    naming = {column for line in grid for column, cell in enumerate(line) if NAME in known_in([cell], labels)}
    for row, line in enumerate(grid):
        headings = _headings(line)
        if not headings:
            continue
        # A party's table may have a total too, but there it stands in line with the names.
        apart_from_names = naming and NAME not in known_in(line, labels) and not naming.issuperset(headings)
        if apart_from_names or any(is_part(line[column]) for column in headings):
            below = [cell for later in grid[row + 1 : row + 6] for cell in later[: headings[0]]]
            if any(map(labels.is_main, below)):
                return True
    return False


class _Form:
    def __init__(self, grid: Grid, labels: Labels, turned: bool) -> None:
        self.grid, self.labels, self.turned = [list(line) for line in grid], labels, turned
        self.cells: list[Cell] = []
        self.headings: dict[int, str] = {}
        self.parts: dict[str, list[str]] = {}

    def _take(self, label: str, row: int, column: int) -> None:
        self.cells.append(Cell(label, self.grid[row][column], place_of(row, column, self.turned)))
        self.grid[row][column] = ""

    def _note_headings(self, line: list[str]) -> None:
        """They hold for the rows below, until the next line of headings."""
        headed = _headings(line)
        if not headed:
            return
        self.headings = {}
        for column, cell in enumerate(line):
            if cell and not self.labels.knows(cell) and not figure(cell):
                self.headings[column] = cell
        for column in headed:
            line[column] = ""

    def _columns_of_parts(self, row: int, start: int) -> list[int]:
        """They end at the next label, or where the headings begin again."""
        line, columns, passed = self.grid[row], [], set[str]()
        for column in range(start, min(len(line), start + REACH)):
            heading, text = self.headings.get(column), line[column]
            if heading in passed or (text and (heading is None or self.labels.knows(text))):
                break
            if text and not figure(text) and any(map(is_total, passed)):
                break
            if heading:
                passed.add(heading)
            if text:
                columns.append(column)
        return columns

    def _take_total(self, label: str, row: int, start: int) -> bool:
        """The total counts, and its parts are kept for the notes."""
        line, columns = self.grid[row], self._columns_of_parts(row, start)
        if not columns:
            return False
        total = next((column for column in columns if is_total(self.headings[column])), columns[0])
        self._take(label, row, total)
        for column in columns:
            if column != total:
                self.parts.setdefault(self.headings[column], []).append(f"{label} {line[column]}")
                line[column] = ""
        return True

    def _below(self, row: int, column: int) -> str:
        line = self.grid[row + 1] if row + 1 < len(self.grid) else []
        return line[column] if column < len(line) else ""

    def _suits(self, line: list[str], label: str, column: int, beside: int) -> bool:
        slot, other = self.labels.find(label), self.labels.find(line[beside])
        if slot and other and slot.kind == "rows":
            # 電腦 is a skill, but it is an item where it follows 物品 and has no level.
            return other.sparse and filled_after(line, beside) is None
        if self.labels.knows(line[beside]):
            return False
        if beside == column + 1 or figure(line[beside].partition("/")[0]):
            return True
        return slot is not None and slot.kind not in ("number", "gauge") and not self._is_label(line, beside)

    def _is_label(self, line: list[str], column: int) -> bool:
        """One that we do not know is told by the number after it."""
        following = filled_after(line, column)
        return self.labels.knows(line[column]) or (following is not None and figure(line[following]) is not None)

    def _value_of(self, label: str, row: int, column: int) -> tuple[int, int] | None:
        line, slot = self.grid[row], self.labels.find(label)
        beside = filled_after(line, column)
        if beside is not None and self._suits(line, label, column, beside):
            return row, beside
        if slot and self._below(row, column) and self._is_value_below(slot.kind, row, column):
            return row + 1, column
        # A main stat is seldom left empty, so words in its place are a mistake to be pointed out.
        if slot and slot.expected and beside is not None and not self._is_label(line, beside):
            return row, beside
        return None

    def _read_label(self, row: int, column: int) -> None:
        label, self.grid[row][column] = self.grid[row][column], ""
        slot = self.labels.find(label)
        if (slot is None or slot.kind == "number") and self._take_total(label, row, column + 1):
            return
        if place := self._value_of(label, row, column):
            self._take(label, *place)
        else:
            self.cells.append(Cell(label, ""))

    def _is_value_below(self, kind: str, row: int, column: int) -> bool:
        """It is not, if it is a label itself or the value of one on its left."""
        line = self.grid[row + 1]
        if any(map(self.labels.knows, line[max(0, column - REACH) : column + 1])):
            return False
        if kind in ("number", "gauge"):
            return figure(line[column].partition("/")[0]) is not None
        return (
            not is_total(line[column])
            and not is_part(line[column])
            and not any(map(figure, line[column + 1 : column + 2]))
        )

    def paper(self) -> Paper:
        for row, line in enumerate(self.grid):
            self._note_headings(line)
            for column in range(len(line)):
                if line[column]:
                    self._read_label(row, column)
        return Paper(self.cells + [Cell(heading, "、".join(parts)) for heading, parts in self.parts.items()])


def read_form(grid: Grid, labels: Labels, turned: bool = False) -> Paper:
    """`turned` says that the rows of this grid are the columns of the file."""
    return _Form(grid, labels, turned).paper()
