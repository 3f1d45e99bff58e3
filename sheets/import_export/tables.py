"""CSV, TSV and XLSX."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import IO
from xml.etree.ElementTree import ParseError

from rules.core.import_export.labels import Labels
from rules.core.import_export.writing import Written
from rules.errors import InvalidError
from sheets.import_export import archives, grids, limits, long_texts, worksheets
from sheets.import_export.workbooks import Workbook

FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
"""In a workbook, `_x0041_` stands for the letter A unless its first underscore is itself escaped."""

csv.field_size_limit(limits.LONGEST_TEXT)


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


def _escaped_for_xlsx(cell: int | str) -> int | str:
    return LOOKS_ESCAPED.sub("_x005F_", cell) if isinstance(cell, str) else cell


def write_xlsx(characters: Sequence[Written]) -> bytes:
    import openpyxl  # slow to load, and seldom needed

    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in long_texts.spread(_table(characters)):
        book.active.append([_escaped_for_xlsx(cell) for cell in row])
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
    grid: grids.Grid = []
    for line in reader:
        cells = [_unescaped(cell) for cell in line]
        # Empty rows past the limit do not count against it, and one filled row is enough to show that it is passed.
        if len(grid) < limits.MOST_LINES:
            grid.append(cells)
        elif grids.trimmed(cells):
            return [*grid, cells]
    return grid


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


def read_xlsx(file: IO[bytes], labels: Labels) -> grids.Found:
    with archives.opened(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
        try:
            return worksheets.read(Workbook(file, archive), labels)
        except (ParseError, LookupError, ValueError, TypeError, AttributeError, OSError):
            raise InvalidError("bad_workbook", field="file") from None
