"""Reads the tables of a page as rollable ones: dice at the head of the first column, and ranges below."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from markdown_it.token import Token

from campaigns.journal import markup, plain_text
from core.markup import links
from rules.core.stage.headers import FIRST_DICE, dice_in
from rules.core.stage.tables import Range, Row, ranges_in
from rules.dice.openings import plain
from rules.errors import InvalidError

Grid = list[list[Token]]
"""The cells of a table, row by row. The first row is its header."""


@dataclass(frozen=True)
class Rollable:
    head: Token
    """The cell that holds its dice."""
    dice: str
    name: str
    rows: tuple[Row, ...]
    secret: bool
    problem: InvalidError | None = None
    """Why it cannot be rolled as it is written."""

    @property
    def has_ranges(self) -> bool:
        return any(row.ranges for row in self.rows)


def _grids(tokens: list[Token]) -> Iterator[Grid]:
    rows: Grid = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(token)
        elif token.type == "table_close":
            yield rows
            rows = []


def _words(cell: Token, titles: links.Titles | None = None) -> str:
    return plain_text.words_of(plain_text.unstruck(cell.children or ()), titles)


def _joined(cells: list[Token], titles: links.Titles | None) -> str:
    texts = [_words(cell, titles) for cell in cells]
    return " · ".join(text for text in texts if text)


def _side_by_side(grid: Grid) -> Grid:
    """A long table is often set in two halves, each under the same dice. Returns it as one."""
    header = [_words(cell) for cell in grid[0]]
    starts = [column for column, text in enumerate(header) if text == header[0]]
    ends = [*starts[1:], len(header)]
    stacked = [grid[0][: ends[0]]]
    for start, end in zip(starts, ends, strict=True):
        stacked += [cells[start:end] for cells in grid[1:]]
    return stacked


def _with_continuations(body: Grid) -> Grid:
    """A row with nothing in its first cell goes on with the row above."""
    rows: Grid = []
    for cells in body:
        if rows and not cells[0].content:
            rows[-1] += cells[1:]
        else:
            rows.append(list(cells))
    return rows


def _row_ranges(labels: list[str]) -> list[tuple[Range, ...]]:
    """`6-` means six or more at the top of a table, and six or less at its bottom, as in `6-`, `7-9` and `10+`."""
    found = [ranges_in(label) for label in labels]
    lows = [low for ranges in found for low, _ in ranges]
    for place, label in enumerate(labels):
        if plain(label).endswith("-") and len(found[place]) == 1 and len(lows) > 1:
            low = found[place][0][0]
            if low == min(lows):
                found[place] = ((-inf, low),)
    return found


def _row(cells: list[Token], ranges: tuple[Range, ...], titles: links.Titles | None) -> Row:
    spans = [span for cell in cells[1:] for span in plain_text.unstruck(cell.children or ())]
    linked = [span.meta["title"] for span in spans if span.type == "wikilink"]
    return Row(ranges=ranges, text=_joined(cells[1:], titles), links=tuple(linked))


def _first_overlap(labels: list[str], rows: list[Row]) -> InvalidError | None:
    """Thresholds may overlap if they come in order, such as `10+` and then `7+`: the first that is met counts."""
    closed: list[tuple[Range, str]] = []
    lowest_floor, highest_ceiling = (inf, ""), (-inf, "")
    for label, row in zip(labels, rows, strict=True):
        for low, high in row.ranges:
            if low >= lowest_floor[0]:
                return InvalidError("table_rows_overlap", first=lowest_floor[1], second=label)
            if high <= highest_ceiling[0]:
                return InvalidError("table_rows_overlap", first=highest_ceiling[1], second=label)
            if high == inf:
                lowest_floor = (low, label)
            elif low == -inf:
                highest_ceiling = (high, label)
            else:
                closed.append(((low, high), label))
    for ((_, high), first), ((low, _), second) in pairwise(sorted(closed)):
        if low <= high:
            return InvalidError("table_rows_overlap", first=first, second=second)
    return None


def _problem(header: list[Token], labels: list[str], rows: list[Row]) -> InvalidError | None:
    captions = [_words(cell) for cell in header[1:]]
    # With ranges across the top, the table runs sideways or needs two rolls.
    sideways = len(captions) > 1 and all(ranges_in(caption) for caption in captions)
    if sideways or not any(row.ranges for row in rows):
        return InvalidError("table_layout_unread")
    for label, row in zip(labels, rows, strict=True):
        # A row with words in its first cell alone is a subheading.
        is_subheading = not row.text and not any(letter.isdigit() for letter in label)
        is_backwards = any(low > high for low, high in row.ranges)
        if is_backwards or (label and not row.ranges and not is_subheading):
            return InvalidError("table_row_unread", row=label)
    return _first_overlap(labels, rows)


def _has_dice_elsewhere(grid: Grid) -> bool:
    for column, cell in enumerate(grid[0]):
        below = [_words(cells[column]) for cells in grid[1:]]
        if FIRST_DICE.search(plain(_words(cell))) and below and all(map(ranges_in, below)):
            return True
    return False


def _read(grid: Grid, secret: bool, titles: links.Titles | None) -> Rollable | None:
    head = grid[0][0]
    try:
        dice = dice_in(_words(head, titles))
    except InvalidError as problem:
        return Rollable(head, "", "", (), secret, problem)
    if dice is None and _has_dice_elsewhere(grid):
        return Rollable(head, "", "", (), secret, InvalidError("table_layout_unread"))
    if dice is None:
        return None
    header, *body = _side_by_side(grid)
    body = _with_continuations(body)
    labels = [_words(cells[0], titles) for cells in body]
    rows = [_row(cells, ranges, titles) for cells, ranges in zip(body, _row_ranges(labels), strict=True)]
    return Rollable(head, dice, _joined(header[1:], titles), tuple(rows), secret, _problem(header, labels, rows))


def dice_tables(stretches: list[markup.Stretch], titles: links.Titles | None = None) -> list[Rollable]:
    """Returns every table that is meant to be rolled, in the words of a reader who may know these titles.

    Those with no row that could be read come last, so that they take no number from the others.
    """
    found = []
    for tokens, secret in stretches:
        for grid in _grids(tokens):
            table = _read(grid, secret, titles)
            if table:
                found.append(table)
    return sorted(found, key=lambda table: not table.has_ranges)
