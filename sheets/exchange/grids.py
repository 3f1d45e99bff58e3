"""Finding characters in a grid of cells: one in each row, one in each column, or one laid out as a form."""

from dataclasses import dataclass, field
from itertools import zip_longest

from rules.errors import InvalidError, TooLargeError
from rules.exchange.labels import NAME, Labels, folded
from rules.exchange.reading import Cell, Paper
from rules.text import COMMON_WORDS, Text, phrase

MOST_LINES = 2_000
MOST_CELLS = 200_000
TOTALS = {"total", "totals", "sum", "average", "合計", "合计", "總計", "总计", "總和", "总和", "平均"}
Grid = list[list[str]]


@dataclass
class Found:
    papers: list[Paper] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Titles and the like, which belong to no character."""


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MOST_LINES or rows * columns > MOST_CELLS:
        raise TooLargeError("table_too_large", field="file", most=f"{MOST_LINES:,}", cells=f"{MOST_CELLS:,}")


def _place(row: int, column: int) -> Text:
    letters, left = "", column + 1
    while left:
        left, letter = divmod(left - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return phrase(COMMON_WORDS["cell_at"], row=row + 1, column=letters)


def _turned(grid: Grid) -> Grid:
    return [list(column) for column in zip_longest(*grid, fillvalue="")]


def _known(cells: list[str], labels: Labels) -> set[str]:
    return {slot.id for cell in cells if cell and (slot := labels.find(cell))}


def _header(grid: Grid, labels: Labels) -> tuple[int, int]:
    """How many labels the line with the most has, and which line that is."""
    count, place = max(((len(_known(line, labels)), -place) for place, line in enumerate(grid)), default=(0, 0))
    return count, -place


def score(grid: Grid, labels: Labels) -> int:
    return len(_known([cell for line in grid for cell in line], labels))


def _by_lines(grid: Grid, at: int, labels: Labels, turned: bool) -> Found:
    header, found = list(grid[at]), Found(skipped=[cell for line in grid[:at] for cell in line if cell])
    # Names often stand under no label at all, in the corner's row or column.
    if NAME not in _known(header, labels) and (first := next(n for n, cell in enumerate(header) if cell)):
        header[first - 1] = NAME
    naming = next((n for n, cell in enumerate(header) if NAME in _known([cell], labels)), None)
    lines = [(number, line) for number, line in enumerate(grid) if number > at and any(line) and line != grid[at]]
    for number, line in lines:
        pairs = enumerate(zip_longest(header, line, fillvalue=""))
        cells = [
            Cell(label, text, _place(n, number) if turned else _place(number, n)) for n, (label, text) in pairs if text
        ]
        named = naming is None or (naming < len(line) and folded(line[naming][:20]) not in TOTALS and line[naming])
        if len(lines) == 1 or (named and len(cells) > 1):
            found.papers.append(Paper(cells))
        else:
            found.skipped += [cell.text for cell in cells]
    return found


def _as_form(grid: Grid, labels: Labels) -> Found:
    """Each label takes the cell to its right."""
    cells = []
    for row, line in enumerate(grid):
        column = 0
        while column < len(line):
            beside = line[column + 1] if column + 1 < len(line) else ""
            pairs = bool(line[column]) and not labels.find(beside)
            if pairs and (beside or labels.find(line[column])):
                cells.append(Cell(line[column], beside, _place(row, column + 1)))
            elif not labels.find(line[column]):
                cells.append(Cell("", line[column]))
            column += 1 + pairs
    return Found([Paper(cells)])


def characters_in(grid: Grid, labels: Labels) -> Found:
    check_size(len(grid), max(map(len, grid), default=0))
    grid = [[cell.strip() for cell in line] for line in grid]
    (across, row), (down, column) = _header(grid, labels), _header(_turned(grid), labels)
    if score(grid, labels) > 1.5 * max(across, down):
        return _as_form(grid, labels)
    if across == down:
        raise InvalidError("rows_or_columns", field="file")
    return _by_lines(grid, row, labels, False) if across > down else _by_lines(_turned(grid), column, labels, True)
