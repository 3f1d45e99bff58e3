"""Finding characters in a grid of cells: one in each row, one in each column, or one laid out as a form."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from rules.core.import_export.labels import NAME, Labels, folded
from rules.core.import_export.numbers import figure
from rules.core.import_export.reading import Cell, Paper
from rules.core.text import COMMON_WORDS, Name, phrase
from rules.errors import InvalidError, TooLargeError
from sheets.import_export import layouts
from sheets.import_export.layouts import Grid as Grid
from sheets.import_export.layouts import is_total, known_in, place_of, turn
from sheets.import_export.limits import MOST_CELLS, MOST_CHARACTERS, MOST_LINES, table_fits

LONGEST_PARTY = MOST_CHARACTERS + 50
"""Filled rows, with room for titles. What runs on past them is a list of something else."""
NOT_NAMES = {"sum", "average", "平均", "note", "notes", "remarks", "備註", "备注", "說明", "说明"}


@dataclass
class Found:
    papers: list[Paper] = field(default_factory=list)
    skipped: list[Name] = field(default_factory=list)
    """Titles and the like, which belong to no character."""


def check_size(rows: int, columns: int) -> None:
    if not table_fits(rows, columns):
        raise TooLargeError("table_too_large", field="file", most=f"{MOST_LINES:,}", cells=f"{MOST_CELLS:,}")


def _width(grid: Grid) -> int:
    return max(map(len, grid), default=0)


def _header(grid: Grid, labels: Labels) -> tuple[int, int]:
    """How many labels the line with the most has, and which line that is."""
    count, place = max(((len(known_in(line, labels)), -place) for place, line in enumerate(grid)), default=(0, 0))
    return count, -place


def score(grid: Grid, labels: Labels) -> int:
    return len(known_in([cell for line in grid for cell in line], labels))


def has_stats(paper: Paper, labels: Labels) -> bool:
    """A title page or a blank template may have labels, but gives no stat a value."""
    return any(cell.text and labels.is_main(cell.label) for cell in paper.cells)


def _with_subheadings(header: list[str], below: list[str]) -> list[str]:
    """A label that is merged over base, bonus and total belongs to the total."""
    joined, label = [], ""
    for above, heading in zip_longest(header, below, fillvalue=""):
        label = above or (label if heading else "")
        joined.append(label if label and is_total(heading) else f"{label} {heading}".strip())
    return joined


def _by_lines(grid: Grid, at: int, labels: Labels, turned: bool) -> Found:
    header, found = list(grid[at]), Found(skipped=[cell for line in grid[:at] for cell in line if cell])
    lines = [(number, line) for number, line in enumerate(grid) if number > at and any(line) and line != grid[at]]
    if lines and any(map(is_total, lines[0][1])) and not any(map(figure, lines[0][1])):
        header = _with_subheadings(header, lines.pop(0)[1])
    # Names often stand under no label at all, in the corner's row or column.
    if NAME not in known_in(header, labels) and (first := next(n for n, cell in enumerate(header) if cell)):
        header[first - 1] = NAME
    naming = next((n for n, cell in enumerate(header) if NAME in known_in([cell], labels)), None)
    for number, line in lines:
        cells = []
        for column, (label, text) in enumerate(zip_longest(header, line, fillvalue="")):
            if text:
                cells.append(Cell(label, text, place_of(number, column, turned)))
        name = line[naming] if naming is not None and naming < len(line) else ""
        named = naming is None or (name and not is_total(name) and folded(name[:20]) not in NOT_NAMES)
        if len(lines) == 1 or (named and len(cells) > 1):
            found.papers.append(Paper(cells + _emptied(header, line, labels)))
        else:
            found.skipped += [cell.text for cell in cells]
    return found


def _emptied(header: list[str], line: list[str], labels: Labels) -> list[Cell]:
    """An empty cell under a list's label says that the list is empty, whatever was exported."""
    return [
        Cell(label, "") for label, text in zip_longest(header, line, fillvalue="") if not text and labels.find(label)
    ]


def _has_pairs_apart(grid: Grid, header: list[str], labels: Labels) -> bool:
    """Whether labels outside the fullest line have values of their own, which no table's do."""
    in_header, apart = known_in(header, labels), set()
    for line in grid:
        for column, cell in enumerate(line):
            slot = labels.find(cell) if cell else None
            beside = layouts.filled_after(line, column) if slot and slot.id not in in_header else None
            if slot is None or beside is None:
                continue
            if slot.id == NAME and not labels.find(line[beside]) and len(list(filter(None, line))) <= 6:
                return True
            if slot.kind == "number" and figure(line[beside]):
                if slot.expected:
                    return True
                apart.add(slot.id)
    return len(apart) > 1


def _read(grid: Grid, labels: Labels) -> Found:
    check_size(len(grid), _width(grid))
    turned = turn(grid)
    if layouts.has_breakdown(grid, labels):
        return Found([layouts.read_form(grid, labels)])
    if layouts.has_breakdown(turned, labels):
        return Found([layouts.read_form(turned, labels, turned=True)])
    (across, row), (down, column) = _header(grid, labels), _header(turned, labels)
    header = grid[row] if across > down else turned[column]
    if score(grid, labels) > 1.5 * max(across, down) or _has_pairs_apart(grid, header, labels):
        return Found([layouts.read_form(grid, labels)])
    if across == down:
        raise InvalidError("rows_or_columns", field="file")
    return _by_lines(grid, row, labels, False) if across > down else _by_lines(turned, column, labels, True)


def _cuts(grid: Grid) -> Iterator[tuple[Grid, Grid]]:
    """The ways to part a long list from the rest: it stands in columns of its own, or below an empty row."""
    filled = [number for number, line in enumerate(grid) if any(line)]
    if len(filled) <= LONGEST_PARTY:
        return
    end = filled[LONGEST_PARTY]
    columns = {column for line in grid[end:] for column, cell in enumerate(line) if cell}
    rest = [["" if column in columns else cell for column, cell in enumerate(line)] for line in grid[:end]]
    yield rest, [[cell for column, cell in enumerate(line) if column in columns] for line in grid[:end]]
    gap = max((number for number in range(end) if not any(grid[number])), default=0)
    yield grid[:gap], grid[gap:end]


def _main_stats(grid: Grid, labels: Labels) -> set[str]:
    return known_in([cell for line in grid for cell in line if cell and labels.is_main(cell)], labels)


def _has_stats_below(grid: Grid, listed: Grid, labels: Labels) -> bool:
    """Tells whether stats are named below the start of a list, and not as the list itself names them."""
    filled = [line for line in grid if any(line)]
    return len(_main_stats(filled[LONGEST_PARTY:], labels) - _main_stats(listed, labels)) > 1


def beside_a_list(grid: Grid, labels: Labels) -> Found | None:
    """The character that shares its worksheet with a long list, such as a shop's."""
    for rest, listed in _cuts(grid):
        if score(rest, labels) <= max(1, score(listed, labels)):
            continue
        if _has_stats_below(grid, listed, labels):
            raise InvalidError("stats_below_list", field="file")
        found = _read(rest, labels)
        if len(found.papers) == 1 and has_stats(found.papers[0], labels):
            start = next(cell for line in listed for cell in line if cell)
            found.skipped.append(phrase(COMMON_WORDS["long_list"], start=start[:20]))
            return found
    return None


def is_long(grid: Grid) -> bool:
    return sum(map(any, grid)) > LONGEST_PARTY


def trimmed(line: list[str]) -> list[str]:
    cells = [cell.strip() for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def characters_in(grid: Grid, labels: Labels) -> Found:
    grid = [trimmed(line) for line in grid]
    while grid and not grid[-1]:
        grid.pop()
    check_size(1, _width(grid))
    return beside_a_list(grid, labels) or (_read(grid, labels) if grid else Found())
