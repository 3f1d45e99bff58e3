"""Rolls on one of a page's tables, and tells the result to those who can read that table."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from campaigns.journal import following, markup, reading
from campaigns.journal.table_layouts import Rollable, dice_tables
from campaigns.models import Page
from core.seats import Seat
from core.storage import commands, writes
from core.storage.writes import Receipt, Retry, Write
from rules.characters import Viewer
from rules.core.commands.base import Rolls
from rules.core.events import GM_ONLY, Readers
from rules.core.stage.tables import RollTable, Wording
from rules.errors import InvalidError, MissingError, RuleError


class TableRoll(Rolls):
    """These are the options for a roll on one of a page's tables."""

    version: str | None = Field(
        None, description="This is the version of the page that was read. If it has changed since, the answer is 409."
    )


def rollable_tables(sections: list[markup.Section]) -> Iterator[Rollable]:
    """Yields the tables of a parsed page that have dice and at least one range, in the GM's words."""
    for table in dice_tables(sections):
        if table.has_ranges:
            yield table


def find_unchanged_page(seat: Seat, page_id: str, version: str | None) -> Page:
    """Returns a page. Raises RuleError if a version is given and the page has changed since.

    A table or a task is named by its number in the page, which an edit can change.
    """
    page = reading.find_page(seat.campaign, page_id, seat.viewer)
    if version is not None and version != reading.version_for(page, seat.viewer, seat.snapshot):
        raise RuleError("page_changed")
    return page


def _result_readers(page: Page, table: Rollable) -> Readers:
    """Returns the players who may read a roll on a table, or None if everyone may."""
    if table.secret or page.archived:
        return GM_ONLY
    if page.visibility == "table":
        return None
    return tuple(page.readers.split())


def _as_players_read_it(seat: Seat, page: Page, sections: list[markup.Section], number: int, dice: str) -> Rollable:
    """Returns a table in the words that anyone may read. Raises InvalidError if it is no longer the same table then.

    That can happen because a secret link in a header or a range gives a table another shape for other readers.
    """
    public_titles = following.titles_for(seat.snapshot, Viewer(), page.body)
    tables = dice_tables(sections, public_titles)
    if number >= len(tables) or tables[number].dice != dice:
        raise InvalidError("table_layout_unread")
    return tables[number]


def _roll_command(seat: Seat, page: Page, number: int, options: TableRoll) -> RollTable:
    """Returns the command that rolls on a table. Raises an error if there is no such table or it cannot be rolled."""
    rollers_sections = markup.parse(reading.body_for(page, seat.viewer, seat.snapshot))
    tables = dice_tables(rollers_sections)
    if number >= len(tables):
        raise MissingError
    table = tables[number]
    if table.problem:
        raise table.problem

    # The result is told without the titles that some of the players may not know, even if the roller does.
    # That needs the links as they are stored, and a player's own text has them masked already.
    if seat.viewer.gm:
        stored_sections = rollers_sections
    else:
        stored_sections = markup.parse(page.public_body)
    public_table = _as_players_read_it(seat, page, stored_sections, number, table.dice)

    return RollTable(
        dice=table.dice,
        for_roller=Wording(name=table.name or page.title, rows=table.rows),
        for_players=Wording(name=public_table.name or page.title, rows=public_table.rows),
        readers=_result_readers(page, table),
        page=page.id,
        faces=options.faces,
    )


def roll(seat: Seat, page_id: str, number: int, options: TableRoll, retry: Retry | None = None) -> Receipt:
    """Rolls on a page's table. Tables are numbered from 0, in the text that the roller can read."""

    def work(write: Write) -> dict[str, Any]:
        page = find_unchanged_page(write.seat, page_id, options.version)
        command = _roll_command(write.seat.require_player(), page, number, options)
        return commands.perform(write, [command])

    return writes.run_write(seat, work, retry, only_states=True)
