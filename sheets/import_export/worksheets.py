"""Picks out the worksheets that hold characters, from among title pages, lists and templates, and reads them."""

from rules.core.import_export.labels import Labels
from rules.core.text import COMMON_WORDS, Name, phrase
from rules.errors import InvalidError
from sheets.import_export import grids, limits
from sheets.import_export.grid_cells import Grid, slots_named, width
from sheets.import_export.grids import FoundCharacters
from sheets.import_export.workbook_parts import Worksheet
from sheets.import_export.workbooks import Workbook

# A worksheet that names no main stat within this many filled rows or cells is about something else.
SAMPLE_ROWS = 100
SAMPLE_CELLS = 2_000
LONGEST_SAMPLED_TEXT = 200


def read(book: Workbook, labels: Labels) -> FoundCharacters:
    """Returns the characters on every worksheet, and names the worksheets that were left out."""
    contents = FoundCharacters()
    left_out: dict[Worksheet, Name] = {}
    likeliest = None
    most_labels = 1  # One label alone does not make a worksheet likely.
    for worksheet in book.worksheets:
        if worksheet.hidden:
            left_out[worksheet] = phrase(COMMON_WORDS["hidden_worksheet"], title=worksheet.title)
            continue
        if not book.fits(worksheet):
            left_out[worksheet] = phrase(COMMON_WORDS["huge_worksheet"], title=worksheet.title)
            continue
        sample = _first_cells(book, worksheet)
        if not sample:
            continue
        if any(map(labels.is_main_stat, sample)):
            on_worksheet = _find_characters_with_stats(_read_grid(book, worksheet), labels)
            if on_worksheet:
                _add_within_limits(contents, on_worksheet)
                continue

        left_out[worksheet] = worksheet.title
        label_count = len(slots_named(sample, labels))
        if label_count > most_labels:
            likeliest = worksheet
            most_labels = label_count

    # With no clear character anywhere, the likeliest worksheet is read for what it has, or for why it fails.
    if likeliest and not contents.characters:
        _add_within_limits(contents, grids.find_characters(_read_grid(book, likeliest), labels))
        del left_out[likeliest]
    return FoundCharacters(contents.characters, [*left_out.values(), *contents.skipped])


def _first_cells(book: Workbook, worksheet: Worksheet) -> list[str]:
    """Returns the filled cells at the top of a worksheet, without reading the rest of it."""
    sample = []
    for rows_read, (_row, texts) in enumerate(book.rows(worksheet), 1):
        for text in texts.values():
            sample.append(text[:LONGEST_SAMPLED_TEXT])
        if rows_read >= SAMPLE_ROWS or len(sample) >= SAMPLE_CELLS:
            break
    return sample


def _read_grid(book: Workbook, worksheet: Worksheet) -> Grid:
    """Returns a worksheet's cells. It stops after the first row past a table's limits, which shows it is too large."""
    grid: Grid = []
    widest = 0
    text_length = 0
    for row, texts in book.rows(worksheet):
        # The empty rows are put back, so that an error can name the right row.
        while len(grid) < min(row, limits.MOST_LINES):
            grid.append([])
        line = [texts.get(column, "") for column in range(max(texts) + 1)]
        grid.append(line)

        widest = max(widest, len(line))
        text_length += sum(map(len, texts.values()))
        limits.check_text(text_length)
        if not limits.table_fits(len(grid), widest):
            break
    return grid


def _find_characters_with_stats(grid: Grid, labels: Labels) -> FoundCharacters | None:
    """Returns the characters in a worksheet's grid, or None if its layout is unclear or none of them has stats."""
    if grids.is_longer_than_a_party(grid) or not limits.table_fits(len(grid), width(grid)):
        return grids.find_beside_long_list(grid, labels)
    try:
        contents = grids.find_characters(grid, labels)
    except InvalidError:
        return None
    if any(grids.has_stats(character, labels) for character in contents.characters):
        return contents
    return None


def _add_within_limits(contents: FoundCharacters, more: FoundCharacters) -> None:
    """Adds what one worksheet holds to the workbook's total. Raises TooLargeError if the total is past a limit."""
    contents.characters += more.characters
    contents.skipped += more.skipped
    limits.check_characters(len(contents.characters))

    texts = [str(name) for name in contents.skipped]
    for character in contents.characters:
        for cell in character.cells:
            texts.append(cell.text)
    limits.check_values(len(texts))
    limits.check_text(sum(map(len, texts)))
