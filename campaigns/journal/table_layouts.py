"""Reads the Markdown tables of a page as tables to roll on.

A rollable table has dice at the head of its first column, and below them a label for each row that gives its totals:

    | 1d6 | Weather |
    |-----|---------|
    | 1-4 | Fair    |
    | 5+  | Storm   |

Where a function takes `titles`, it words links for a reader who may know only those. None stands for the GM.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

from markdown_it.token import Token

from campaigns.journal import markup, plain_text
from core.markup import links
from rules.core.stage.headers import FIRST_DICE, dice_in
from rules.core.stage.tables import Range, Row, ranges_in
from rules.dice.openings import plain
from rules.errors import InvalidError

Grid = list[list[Token]]
"""A grid holds the cells of a table, row by row. Each cell is an inline token."""


@dataclass(frozen=True)
class Rollable:
    """This is a table that is meant to be rolled on, whether or not it can be."""

    dice_cell: Token
    """This is the first cell of the header."""
    dice: str
    name: str
    rows: tuple[Row, ...]
    secret: bool
    """This is true if the table is within a passage for the GM alone."""
    problem: InvalidError | None = None
    """This says why the table cannot be rolled as it is written."""

    @property
    def has_ranges(self) -> bool:
        return any(row.ranges for row in self.rows)


class _LabelledRange(NamedTuple):
    """This is a range of totals, with the label of the row that has it."""

    low: float
    high: float
    label: str


def _grids(tokens: list[Token]) -> Iterator[Grid]:
    """Yields the grid of each Markdown table among some tokens. Its first row is its header."""
    rows: Grid = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(token)
        elif token.type == "table_close":
            yield rows
            rows = []


def _cell_text(cell: Token, titles: links.Titles | None = None) -> str:
    """Returns the words in a cell, except for those that are struck through."""
    spans = plain_text.without_struck(cell.children or ())
    return plain_text.words_of(spans, titles)


def _joined_text(cells: list[Token], titles: links.Titles | None) -> str:
    texts = [_cell_text(cell, titles) for cell in cells]
    return " · ".join(text for text in texts if text)


def _stack_halves(grid: Grid) -> Grid:
    """Returns a table as one long list of rows. A long one is often set in parts side by side, under the same dice."""
    header, *body = grid
    captions = [_cell_text(cell) for cell in header]
    # A part begins at each column that has the same caption as the first.
    starts = [column for column, caption in enumerate(captions) if caption == captions[0]]
    ends = [*starts[1:], len(captions)]

    first_header = header[: ends[0]]
    stacked = [first_header]
    for start, end in zip(starts, ends, strict=True):
        for cells in body:
            stacked.append(cells[start:end])
    return stacked


def _join_continued_rows(body: Grid) -> Grid:
    """Returns a table's rows, with each row that has nothing in its first cell added to the row above."""
    rows: Grid = []
    for cells in body:
        if rows and not cells[0].content:
            rows[-1].extend(cells[1:])
        else:
            rows.append(list(cells))
    return rows


def _ranges_by_row(labels: list[str]) -> list[tuple[Range, ...]]:
    """Returns the ranges of totals that each row's label gives.

    `6-` usually means six or more. In a table's lowest row it means six or less, as in `6-`, `7-9` and `10+`.
    """
    ranges_by_row = [ranges_in(label) for label in labels]
    lows = []
    for ranges in ranges_by_row:
        for low, _ in ranges:
            lows.append(low)
    if len(lows) <= 1:
        return ranges_by_row

    lowest = min(lows)
    for index, label in enumerate(labels):
        ranges = ranges_by_row[index]
        if plain(label).endswith("-") and len(ranges) == 1:
            low, _ = ranges[0]
            if low == lowest:
                ranges_by_row[index] = ((-inf, low),)
    return ranges_by_row


def _read_row(cells: list[Token], ranges: tuple[Range, ...], titles: links.Titles | None) -> Row:
    """Returns a row whose result is all of its cells after the first."""
    result_cells = cells[1:]
    linked_titles = []
    for cell in result_cells:
        for span in plain_text.without_struck(cell.children or ()):
            if span.type == "wikilink":
                linked_titles.append(span.meta["title"])
    return Row(ranges=ranges, text=_joined_text(result_cells, titles), links=tuple(linked_titles))


def _overlap_error(first_label: str, second_label: str) -> InvalidError:
    return InvalidError("table_rows_overlap", first=first_label, second=second_label)


def _first_overlap(labels: list[str], rows: list[Row]) -> InvalidError | None:
    """Returns an error that names two rows which claim the same total, or None if no two do.

    Open ranges may overlap if they come in order, such as `10+` and then `7+`, since the first that is met counts.
    """
    latest_at_least: _LabelledRange | None = None
    latest_at_most: _LabelledRange | None = None
    closed_ranges = []
    for label, row in zip(labels, rows, strict=True):
        for low, high in row.ranges:
            # A range that lies wholly within an earlier open one could never be rolled.
            if latest_at_least is not None and low >= latest_at_least.low:
                return _overlap_error(latest_at_least.label, label)
            if latest_at_most is not None and high <= latest_at_most.high:
                return _overlap_error(latest_at_most.label, label)

            labelled_range = _LabelledRange(low, high, label)
            if high == inf:
                latest_at_least = labelled_range
            elif low == -inf:
                latest_at_most = labelled_range
            else:
                closed_ranges.append(labelled_range)

    for lower, higher in pairwise(sorted(closed_ranges)):
        if higher.low <= lower.high:
            return _overlap_error(lower.label, higher.label)
    return None


def _is_unreadable_row(label: str, row: Row) -> bool:
    """Returns whether a row's label is a range that runs backwards, or words that give no range."""
    if row.ranges:
        return any(low > high for low, high in row.ranges)
    if not label:
        return False
    # A row with words in its first cell alone is a subheading.
    is_subheading = not row.text and not any(character.isdigit() for character in label)
    return not is_subheading


def _find_problem(header: list[Token], labels: list[str], rows: list[Row]) -> InvalidError | None:
    """Returns the first reason why a table cannot be rolled as it is written, or None if it can be."""
    captions = [_cell_text(cell) for cell in header[1:]]
    # With ranges across the top, the table runs sideways or needs two rolls.
    runs_sideways = len(captions) > 1 and all(ranges_in(caption) for caption in captions)
    has_ranges = any(row.ranges for row in rows)
    if runs_sideways or not has_ranges:
        return InvalidError("table_layout_unread")

    for label, row in zip(labels, rows, strict=True):
        if _is_unreadable_row(label, row):
            return InvalidError("table_row_unread", row=label)
    return _first_overlap(labels, rows)


def _has_a_dice_column(grid: Grid) -> bool:
    """Returns whether any column has dice at its head and a range in every cell below."""
    header, *body = grid
    if not body:
        return False
    for column, header_cell in enumerate(header):
        if not FIRST_DICE.search(plain(_cell_text(header_cell))):
            continue
        if all(ranges_in(_cell_text(cells[column])) for cells in body):
            return True
    return False


def _unrollable(dice_cell: Token, secret: bool, problem: InvalidError) -> Rollable:
    return Rollable(dice_cell, dice="", name="", rows=(), secret=secret, problem=problem)


def _read_table(grid: Grid, secret: bool, titles: links.Titles | None) -> Rollable | None:
    """Returns a grid as a rollable table, or None if it is an ordinary table."""
    dice_cell = grid[0][0]
    try:
        dice = dice_in(_cell_text(dice_cell, titles))
    except InvalidError as problem:
        return _unrollable(dice_cell, secret, problem)
    if dice is None:
        if _has_a_dice_column(grid):
            # It is meant to be rolled, but its dice are not in the first column.
            return _unrollable(dice_cell, secret, InvalidError("table_layout_unread"))
        return None

    header, *body = _stack_halves(grid)
    body = _join_continued_rows(body)
    labels = [_cell_text(cells[0], titles) for cells in body]
    rows = []
    for cells, ranges in zip(body, _ranges_by_row(labels), strict=True):
        rows.append(_read_row(cells, ranges, titles))
    return Rollable(
        dice_cell,
        dice=dice,
        name=_joined_text(header[1:], titles),
        rows=tuple(rows),
        secret=secret,
        problem=_find_problem(header, labels, rows),
    )


def dice_tables(sections: list[markup.Section], titles: links.Titles | None = None) -> list[Rollable]:
    """Returns every table of a parsed page that is meant to be rolled. A table's number is its index in this list.

    Those with no row that could be read come last, so that they take no number from the others.
    """
    with_ranges = []
    without_ranges = []
    for section in sections:
        for grid in _grids(section.tokens):
            table = _read_table(grid, section.secret, titles)
            if table is None:
                continue
            if table.has_ranges:
                with_ranges.append(table)
            else:
                without_ranges.append(table)
    return with_ranges + without_ranges
