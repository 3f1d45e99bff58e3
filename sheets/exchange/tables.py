"""CSV, TSV and XLSX."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import IO, Any

from rules.errors import InvalidError, RuleError
from rules.exchange.labels import Labels
from rules.exchange.writing import Written
from sheets.exchange import grids

FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
LONGEST_CELL = 32_767


def _table(characters: Sequence[Written]) -> list[list[int | str]]:
    """A gauge is two columns, since a spreadsheet makes a date of `12/20`."""
    used = [key for key in characters[0].values if any(each.values[key] != "" for each in characters)]
    return [[characters[0].labels[key] for key in used], *([each.values[key] for key in used] for each in characters)]


def write_csv(characters: Sequence[Written]) -> bytes:
    output = io.StringIO()
    rows = (
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in _table(characters)
    )
    csv.writer(output).writerows(rows)
    return output.getvalue().encode("utf-8-sig")


def write_xlsx(characters: Sequence[Written]) -> bytes:
    import openpyxl  # slow to load, and seldom needed

    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in _table(characters):
        if any(len(str(cell)) > LONGEST_CELL for cell in row):
            raise RuleError("cell_too_long", character=row[0], most=f"{LONGEST_CELL:,}")
        book.active.append(row)
    for cell in (cell for row in book.active.iter_rows() for cell in row if isinstance(cell.value, str)):
        cell.data_type, cell.quotePrefix = "s", bool(FORMULA.match(cell.value))
    book.active.freeze_panes = "B2"
    book.active.column_dimensions["A"].width = 20
    book.save(output)
    return output.getvalue()


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _split(text: str, separator: str, strict: bool) -> grids.Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    return [[_unescaped(cell) for cell in line] for line in islice(reader, grids.MOST_LINES + 1)]


def best_grid(text: str, labels: Labels) -> tuple[int, str]:
    """The separator that brings the most labels to light, with their number."""
    scored = [(0, ",")]
    for separator in "，|;,\t":
        with suppress(csv.Error):
            grid = _split(text[:100_000], separator, strict=False) if separator in text else []
            scored.append((grids.score(grid, labels) * any(len(line) > 1 for line in grid), separator))
    return max(reversed(scored), key=lambda each: each[0])


def read_csv(text: str, separator: str, labels: Labels) -> grids.Found:
    text = re.sub(r"\Asep=.\n", "\n", text)
    try:
        # Spaces after a closing quote are harmless, but a quote left open would swallow the rows below it.
        _split(re.sub(r'" +', '"', text), separator, strict=True)
        grid = _split(text, separator, strict=False)
    except csv.Error:
        raise InvalidError("bad_quotes", field="file") from None
    # The rule under a Markdown table's header is no character.
    return grids.characters_in([[] if re.fullmatch(r"[-: ]+", "".join(line)) else line for line in grid], labels)


def _cell_text(value: Any) -> str:
    return "" if value is None else value.isoformat()[:10] if isinstance(value, date) else str(value)


def _sheets(file: IO[bytes]) -> Iterator[tuple[str, grids.Grid]]:
    import openpyxl

    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[:50]:
        sheet.reset_dimensions()
        grid: grids.Grid = []
        for number, row in enumerate(islice(sheet.iter_rows(values_only=True), 50 * grids.MOST_LINES)):
            # Formatting can stretch a sheet far past its last value.
            if width := max((n + 1 for n, value in enumerate(row) if value is not None), default=0):
                grids.check_size(number + 1, width)
                grid += [*[[]] * (number - len(grid)), [_cell_text(value) for value in row[:width]]]
        yield sheet.title, grid


def read_xlsx(file: IO[bytes], labels: Labels) -> grids.Found:
    try:
        sheets = list(_sheets(file))
    except RuleError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise InvalidError("bad_workbook", field="file") from None
    found = grids.Found()
    for title, grid in sheets:
        if grids.score(grid, labels) >= 2:
            here = grids.characters_in(grid, labels)
            found.papers += here.papers
            found.skipped += here.skipped
        elif grid:
            found.skipped.append(title)
    return found
