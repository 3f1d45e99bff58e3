"""Choosing the worksheets that hold characters, from among title pages, lists and templates."""

from rules.core.import_export.labels import Labels
from rules.core.text import COMMON_WORDS, Name, phrase
from rules.errors import InvalidError
from sheets.import_export import grids, limits
from sheets.import_export.grids import Found, Grid
from sheets.import_export.workbooks import Workbook, Worksheet

GLANCE_ROWS = 100
GLANCE_CELLS = 2_000
"""A worksheet that names no stat within this many filled rows or cells is about something else."""


def _glance(book: Workbook, worksheet: Worksheet) -> list[str]:
    seen: list[str] = []
    for count, (_, cells) in enumerate(book.rows(worksheet), 1):
        seen += [text[:200] for text in cells.values()]
        if count >= GLANCE_ROWS or len(seen) >= GLANCE_CELLS:
            break
    return seen


def _grid(book: Workbook, worksheet: Worksheet) -> Grid:
    """It ends with the first row that is past a table's limits, so that it is known to be too large."""
    grid: Grid = []
    width = length = 0
    for number, cells in book.rows(worksheet):
        grid += [[] for _ in range(len(grid), min(number, limits.MOST_LINES))]
        grid.append([cells.get(column, "") for column in range(max(cells) + 1)])
        width = max(width, len(grid[-1]))
        length += sum(map(len, cells.values()))
        limits.check_text(length)
        if not limits.table_fits(len(grid), width):
            break
    return grid


def _characters(grid: Grid, labels: Labels) -> Found | None:
    if grids.is_long(grid) or not limits.table_fits(len(grid), max(map(len, grid))):
        return grids.beside_a_list(grid, labels)
    try:
        found = grids.characters_in(grid, labels)
    except InvalidError:
        return None
    return found if any(grids.has_stats(paper, labels) for paper in found.papers) else None


def _add(found: Found, more: Found) -> None:
    found.papers += more.papers
    found.skipped += more.skipped
    limits.check_characters(len(found.papers))
    texts = [cell.text for paper in found.papers for cell in paper.cells] + [str(text) for text in found.skipped]
    limits.check_values(len(texts))
    limits.check_text(sum(map(len, texts)))


def read(book: Workbook, labels: Labels) -> Found:
    found = Found()
    left_out: dict[Worksheet, Name] = {}
    likeliest, most_labels = None, 1
    for worksheet in book.worksheets:
        if worksheet.hidden:
            left_out[worksheet] = phrase(COMMON_WORDS["hidden_worksheet"], title=worksheet.title)
            continue
        if not book.fits(worksheet):
            left_out[worksheet] = phrase(COMMON_WORDS["huge_worksheet"], title=worksheet.title)
            continue
        seen = _glance(book, worksheet)
        here = _characters(_grid(book, worksheet), labels) if any(map(labels.is_main, seen)) else None
        if here:
            _add(found, here)
        elif seen:
            left_out[worksheet] = worksheet.title
            if (count := grids.score([seen], labels)) > most_labels:
                likeliest, most_labels = worksheet, count
    # With no plain character anywhere, the likeliest worksheet is read for what it has, or for why it fails.
    if likeliest and not found.papers:
        _add(found, grids.characters_in(_grid(book, likeliest), labels))
        del left_out[likeliest]
    return Found(found.papers, [*left_out.values(), *found.skipped])
