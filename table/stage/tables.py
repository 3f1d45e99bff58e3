"""Rolls a page's tables."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from campaigns.journal import markup, reading
from campaigns.models import Page
from core.seats import Seat
from core.storage import commands
from core.storage.writes import Receipt, Retry, Write, write
from rules.characters import Viewer
from rules.core.commands.base import Rolls
from rules.core.events import GM_ONLY, Readers
from rules.core.stage.tables import RollTable, Wording
from rules.errors import InvalidError, MissingError, RuleError
from table.stage.layouts import Rollable, dice_tables


class TableRoll(Rolls):
    version: str | None = Field(None, description="The page's, as it was read; a stale one gives 409.")


def rollable(stretches: list[markup.Stretch]) -> Iterator[Rollable]:
    """Yields the tables that have dice and at least one range, in the GM's words."""
    return (table for table in dice_tables(stretches) if table.has_ranges)


def page_as_read(seat: Seat, page_id: str, version: str | None) -> Page:
    """A table or a task is named by its place, which an edit can move."""
    page = reading.find(seat.campaign, page_id, seat.viewer)
    if version not in (None, reading.version_for(page, seat.viewer, seat.snapshot)):
        raise RuleError("page_changed")
    return page


def _readers(page: Page, table: Rollable) -> Readers:
    if table.secret or page.archived:
        return GM_ONLY
    return None if page.visibility == "table" else tuple(page.readers.split())


def _same_table(tables: list[Rollable], number: int, table: Rollable) -> Rollable:
    """A secret link in a header or a range can give a table another shape for other readers."""
    if number >= len(tables) or tables[number].dice != table.dice:
        raise InvalidError("table_layout_unread")
    return tables[number]


def _command(seat: Seat, page: Page, number: int, wanted: TableRoll) -> RollTable:
    own_stretches = markup.parsed(reading.body_for(page, seat.viewer, seat.snapshot))
    tables = dice_tables(own_stretches)
    if number >= len(tables):
        raise MissingError
    table = tables[number]
    if table.problem:
        raise table.problem
    # The result is told without the titles that some of the players may not know, even if the roller does.
    stored = own_stretches if seat.viewer.gm else markup.parsed(page.public_body)
    public = _same_table(dice_tables(stored, reading.titles_for(seat.snapshot, Viewer())), number, table)
    return RollTable(
        dice=table.dice,
        for_roller=Wording(name=table.name or page.title, rows=table.rows),
        for_players=Wording(name=public.name or page.title, rows=public.rows),
        readers=_readers(page, table),
        page=None if table.name else page.id,
        faces=wanted.faces,
    )


def roll(seat: Seat, page_id: str, number: int, wanted: TableRoll, retry: Retry | None = None) -> Receipt:
    """Tables are counted in the text that the roller can read."""

    def work(current: Write) -> dict[str, Any]:
        page = page_as_read(current.seat, page_id, wanted.version)
        return commands.perform(current, [_command(current.seat.as_player(), page, number, wanted)])

    return write(seat, work, retry, only_states=True)
