"""Reads the ranges of a rollable table, and rolls on one.

Such a table has dice at the head of its first column, and in each cell below them the totals that give that row.
"""

import re
from math import inf
from typing import Any, Literal

from rules.core.base import Frozen
from rules.core.commands.base import Command, Rolls
from rules.core.events import GM_ONLY, Readers
from rules.core.play import Play
from rules.dice.notation import parse
from rules.dice.openings import plain
from rules.dice.rolling import roll

NUMBER = "(-?[0-9]{1,6})"
BETWEEN = re.compile(rf"{NUMBER}(?:[-~〜—―至到]{NUMBER})?")
# In these two, the number is the first group if its sign follows it, and the second if its sign comes first.
AT_LEAST = re.compile(rf"{NUMBER}(?:\+|以上|[-~〜])|(?:≥|>=){NUMBER}")
AT_MOST = re.compile(rf"{NUMBER}以下|(?:≤|<=|[~〜]){NUMBER}")

Range = tuple[float, float]
"""A range holds the lowest and the highest total of a row. An open end is infinite."""


def _parse_number(digits: str) -> int:
    # Percentile dice show 100 as 00.
    if digits == "00":
        return 100
    return int(digits)


def _parse_range(text: str) -> Range | None:
    """Returns the range that a text such as `3`, `3-5`, `11+` or `2以下` gives, or None if it gives none."""
    between = BETWEEN.fullmatch(text)
    if between:
        low = _parse_number(between[1])
        high = _parse_number(between[2]) if between[2] else low
        return (low, high)

    at_least = AT_LEAST.fullmatch(text)
    if at_least:
        return (_parse_number(at_least[1] or at_least[2]), inf)

    at_most = AT_MOST.fullmatch(text)
    if at_most:
        return (-inf, _parse_number(at_most[1] or at_most[2]))
    return None


def ranges_in(cell: str) -> tuple[Range, ...]:
    """Returns the ranges in a cell, which may list several between commas. A cell with anything else in it has none."""
    text = plain(cell).replace(" ", "")
    ranges = []
    for part in re.split("[,、]", text):
        totals = _parse_range(part)
        if totals is None:
            return ()
        ranges.append(totals)
    return tuple(ranges)


class Row(Frozen):
    """A row of a rollable table has the totals that give it, its text, and the titles that it links to."""

    ranges: tuple[Range, ...]
    text: str
    links: tuple[str, ...] = ()

    def holds(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.ranges)


class Wording(Frozen):
    """This is a table as one reader may know it. Its links may show the GM more than they show the players."""

    name: str
    rows: tuple[Row, ...]

    def text_for(self, total: int) -> str | None:
        """Returns the text of the first row that holds a total, or None if no row does."""
        for row in self.rows:
            if row.holds(total):
                return row.text
        return None


class RollTable(Command, Rolls):
    """Rolls on a table. The server makes this command from a page, and clients cannot send it."""

    type: Literal["roll_table"] = "roll_table"
    dice: str
    for_roller: Wording
    for_players: Wording
    readers: Readers
    page: str | None = None
    """This is the id of the table's page. The result is taken from whoever can no longer read the table."""

    def run(self, play: Play) -> None:
        (result,) = roll(parse(self.dice), play.dice, {})
        rollers_text = self.for_roller.text_for(result.total)
        players_text = self.for_players.text_for(result.total)
        play.result["total"] = result.total
        play.result["text"] = rollers_text

        values: dict[str, Any] = {"formula": self.dice, "dice": result.dice, "total": result.total}
        if self.page:
            values["page"] = self.page

        if self.readers == GM_ONLY:
            # `aloud` is what the players get if the GM chooses to read the result out.
            name = self.for_roller.name
            play.emit("table_rolled", name=name, text=rollers_text, aloud=players_text, only=GM_ONLY, **values)
            return
        play.emit("table_rolled", name=self.for_players.name, text=players_text, only=self.readers, **values)
        # The GM also gets the titles of the secret links that the players' text leaves out.
        if play.by.gm and rollers_text != players_text:
            play.emit("table_row_in_full", text=rollers_text, only=GM_ONLY)
