"""Writes and reads characters as CSV, TSV and XLSX."""

import csv
import io
import re
from collections.abc import Sequence
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

from rules.core.import_export.labels import Labels
from rules.core.import_export.writing import ExportedCharacter
from rules.errors import InvalidError
from sheets.import_export import grids, limits, long_texts, worksheets
from sheets.import_export.grid_cells import Grid, count_labels, trim, width
from sheets.import_export.workbooks import Workbook

FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
"""A spreadsheet would run a text that starts like this as a formula, unless an apostrophe is put before it."""
LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
"""In a workbook, `_x0041_` stands for the letter A unless its first underscore is itself escaped."""
SEPARATORS = "，|;,\t"
"""Of two separators that find as many labels, the later one here is chosen."""
SEARCHED_FOR_LABELS = 100_000
EXCEL_SEPARATOR_HINT = re.compile(r"\Asep=.\n")
MARKDOWN_RULE = re.compile(r"[-: ]+")
NAME_COLUMN_WIDTH = 20
# A damaged workbook can make the code that reads it raise any of these.
WORKBOOK_ERRORS = (ParseError, LookupError, ValueError, TypeError, AttributeError, OSError)

csv.field_size_limit(limits.LONGEST_TEXT)


def write_csv(characters: Sequence[ExportedCharacter]) -> bytes:
    """Returns a CSV file with a row for each character."""
    output = io.StringIO()
    writer = csv.writer(output)
    for row in _build_table(characters):
        writer.writerow(map(_escape_formula, row))
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    return output.getvalue().encode("utf-8-sig")


def write_xlsx(characters: Sequence[ExportedCharacter]) -> bytes:
    """Returns a workbook with a row for each character."""
    import openpyxl  # It is slow to load, and seldom needed.

    book = openpyxl.Workbook()
    worksheet = book.active
    for row in long_texts.spread(_build_table(characters)):
        worksheet.append([_escape_underscores(value) for value in row])
    for cells in worksheet.iter_rows():
        for cell in cells:
            if isinstance(cell.value, str):
                # openpyxl takes a text that starts with "=" for a formula, and so would Excel once it is edited.
                cell.data_type = "s"
                cell.quotePrefix = bool(FORMULA.match(cell.value))
    worksheet.freeze_panes = "B2"
    worksheet.column_dimensions["A"].width = NAME_COLUMN_WIDTH

    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _build_table(characters: Sequence[ExportedCharacter]) -> long_texts.Table:
    """Returns a row of labels, and a row for each character. A column that would be empty is left out.

    A gauge takes two columns, because a spreadsheet would make a date of `12/20`.
    """
    first = characters[0]
    slot_ids = []
    for slot_id in first.values:
        if any(character.values[slot_id] != "" for character in characters):
            slot_ids.append(slot_id)
    table: long_texts.Table = [[first.labels[slot_id] for slot_id in slot_ids]]
    for character in characters:
        table.append([character.values[slot_id] for slot_id in slot_ids])
    return table


def _escape_formula(value: int | str) -> int | str:
    if isinstance(value, str) and FORMULA.match(value):
        return f"'{value}"
    return value


def _unescape_formula(text: str) -> str:
    if text.startswith("'") and FORMULA.match(text):
        return text[1:]
    return text


def _escape_underscores(value: int | str) -> int | str:
    if isinstance(value, str):
        return LOOKS_ESCAPED.sub("_x005F_", value)
    return value


def best_separator(text: str, labels: Labels) -> tuple[str, int]:
    """Returns the separator with which the most labels are found in the text, and the number of those labels."""
    best = ","
    most_labels = 0
    for separator in SEPARATORS:
        grid = []
        if separator in text:
            try:
                grid = _split(text[:SEARCHED_FOR_LABELS], separator, strict=False)
            except csv.Error:
                continue
        # A single column is no table.
        label_count = count_labels(grid, labels) if width(grid) > 1 else 0
        if label_count >= most_labels:
            best = separator
            most_labels = label_count
    return best, most_labels


def read_csv(text: str, separator: str, labels: Labels) -> grids.FoundCharacters:
    """Returns the characters in a table of text. Raises InvalidError if a quotation mark is out of place."""
    # The hint's line is left empty, so that the rows keep their numbers.
    text = EXCEL_SEPARATOR_HINT.sub("\n", text)
    try:
        # A quote left open would swallow the rows below it, so a strict pass looks for one.
        # Spaces after a closing quote are harmless, and are taken out for that pass.
        _split(re.sub(r'" +', '"', text), separator, strict=True)
        grid = _split(text, separator, strict=False)
    except csv.Error:
        raise InvalidError("bad_quotes", field="file") from None

    for line in grid:
        # The rule under a Markdown table's header is no character.
        if MARKDOWN_RULE.fullmatch("".join(line)):
            line.clear()
    return grids.find_characters(grid, labels)


def _split(text: str, separator: str, strict: bool) -> Grid:
    """Returns the cells of a table. Past the limit of rows it adds only the first filled one, to show there is more."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    grid: Grid = []
    for line in reader:
        cells = [_unescape_formula(cell) for cell in line]
        if len(grid) < limits.MOST_LINES:
            grid.append(cells)
        elif trim(cells):
            grid.append(cells)
            break
    return grid


def read_xlsx(archive: ZipFile, labels: Labels) -> grids.FoundCharacters:
    """Returns the characters in a workbook. Raises InvalidError if the workbook is damaged."""
    try:
        return worksheets.read(Workbook(archive), labels)
    except WORKBOOK_ERRORS:
        raise InvalidError("bad_workbook", field="file") from None
