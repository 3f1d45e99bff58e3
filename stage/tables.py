"""Finds a page's rollable tables, and rolls them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it.token import Token
from pydantic import Field

from campaigns.journal import links, markup, reading
from campaigns.membership.seats import Seat
from campaigns.models import Page
from campaigns.storage import commands
from campaigns.storage.writes import Receipt, Retry, Write, write
from rules.commands.base import Rolls
from rules.errors import MissingError, RuleError
from rules.events import GM_ONLY, Readers
from rules.stage.tables import RollTable, Row, dice_in, ranges_in

LONGEST_RESULT = 2000


class TableRoll(Rolls):
    version: str | None = Field(None, description="The page's, as it was read; a stale one gives 409.")


@dataclass(frozen=True)
class Rollable:
    head: Token
    """The cell that holds its dice."""
    dice: str
    name: str
    rows: tuple[Row, ...]
    secret: bool


def _words(cell: Token) -> str:
    kept = (each.meta.get("label", each.content) for each in cell.children or ())
    return links.as_words("".join(kept)).strip()


def _grids(tokens: list[Token]) -> Iterator[list[list[Token]]]:
    rows: list[list[Token]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(token)
        elif token.type == "table_close":
            yield rows
            rows = []


def _row(cells: list[Token]) -> Row:
    text = " · ".join(filter(None, map(_words, cells[1:])))
    titles = (span.meta["title"] for cell in cells[1:] for span in cell.children or () if span.type == "wikilink")
    return Row(ranges=ranges_in(_words(cells[0])), text=text[:LONGEST_RESULT], links=tuple(titles))


def rollable(stretches: list[markup.Stretch]) -> Iterator[Rollable]:
    for tokens, secret in stretches:
        for head, *body in _grids(tokens):
            dice, rows = dice_in(_words(head[0])), tuple(map(_row, body))
            if dice and any(row.ranges for row in rows):
                yield Rollable(head[0], dice, _row(head).text[:80], rows, secret)


def page_as_read(seat: Seat, page_id: str, version: str | None) -> Page:
    """A table or a task is named by its place, which an edit can move."""
    page = reading.find(seat.campaign, page_id, seat.viewer)
    if version not in (None, reading.version_for(page, seat.viewer)):
        raise RuleError("page_changed")
    return page


def _readers(page: Page, table: Rollable) -> Readers:
    if table.secret or page.archived:
        return GM_ONLY
    return None if page.visibility == "table" else tuple(page.readers.split())


def roll(seat: Seat, page_id: str, number: int, wanted: TableRoll, retry: Retry | None = None) -> Receipt:
    """Tables are counted in the text that the roller can read."""

    def work(current: Write) -> dict[str, Any]:
        page = page_as_read(current.seat, page_id, wanted.version)
        current.seat.as_player()
        tables = list(rollable(markup.parsed(reading.body_for(page, current.seat.viewer, current.snapshot))))
        if number >= len(tables):
            raise MissingError
        table = tables[number]
        name, readers = table.name or page.title, _readers(page, table)
        command = RollTable(name=name, dice=table.dice, rows=table.rows, readers=readers, faces=wanted.faces)
        return commands.perform(current, [command])

    return write(seat, work, retry, only_states=True)
