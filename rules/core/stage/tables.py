"""Rollable tables: dice at the head of the first column, and a range in each cell below."""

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
AT_LEAST = re.compile(rf"{NUMBER}(?:\+|以上|[-~〜])|(?:≥|>=){NUMBER}")
AT_MOST = re.compile(rf"{NUMBER}以下|(?:≤|<=|[~〜]){NUMBER}")

Range = tuple[float, float]


def _number(digits: str) -> int:
    """Percentile dice show 100 as 00."""
    return 100 if digits == "00" else int(digits)


def _range(text: str) -> Range | None:
    if found := BETWEEN.fullmatch(text):
        return _number(found[1]), _number(found[2] or found[1])
    if found := AT_LEAST.fullmatch(text):
        return _number(found[1] or found[2]), inf
    if found := AT_MOST.fullmatch(text):
        return -inf, _number(found[1] or found[2])
    return None


def ranges_in(cell: str) -> tuple[Range, ...]:
    """`3`, `3-5`, `11+`, `2以下`, or several between commas. Nothing for a cell that holds anything else."""
    found = [_range(part) for part in re.split("[,、]", plain(cell).replace(" ", ""))]
    return () if None in found else tuple(each for each in found if each)


class Row(Frozen):
    ranges: tuple[Range, ...]
    text: str
    links: tuple[str, ...] = ()

    def holds(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.ranges)


class Wording(Frozen):
    """A table as some reader may know it. Its links may show the GM more than they show the players."""

    name: str
    rows: tuple[Row, ...]

    def text_for(self, total: int) -> str | None:
        return next((row.text for row in self.rows if row.holds(total)), None)


class RollTable(Command, Rolls):
    """Made from a page's table; it is not among the commands that clients send."""

    type: Literal["roll_table"] = "roll_table"
    dice: str
    for_roller: Wording
    for_players: Wording
    readers: Readers
    page: str | None = None
    """The page whose title stands in for the table's name."""

    def run(self, play: Play) -> None:
        (result,) = roll(parse(self.dice), play.dice, {})
        text = self.for_roller.text_for(result.total)
        players_text = self.for_players.text_for(result.total)
        play.result |= {"total": result.total, "text": text}

        values: dict[str, Any] = {"formula": self.dice, "dice": result.dice, "total": result.total}
        if self.page:
            values["page"] = self.page
        if self.readers == GM_ONLY:
            play.emit("table_rolled", name=self.for_roller.name, text=text, aloud=players_text, only=GM_ONLY, **values)
            return
        play.emit("table_rolled", name=self.for_players.name, text=players_text, only=self.readers, **values)
        if play.by.gm and text != players_text:
            play.emit("table_row_in_full", text=text, only=GM_ONLY)
