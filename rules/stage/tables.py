"""Rollable tables: dice at the head of the first column, and a range in each cell below."""

import re
from math import inf
from typing import Literal

from rules.base import Frozen
from rules.commands.base import Command, Rolls
from rules.dice.notation import parse
from rules.dice.openings import plain
from rules.dice.rolling import roll
from rules.events import Readers
from rules.play import Play

DICE = re.compile(
    r"(?<![a-z0-9])[0-9]{0,3}d(?:[1-9][0-9]{0,3}|%)(?:[-+][0-9]{1,4}(?![0-9d]))?(?![a-z0-9])", re.IGNORECASE
)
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


def dice_in(header: str) -> str | None:
    found = DICE.search(plain(header))
    return found[0] if found else None


class Row(Frozen):
    ranges: tuple[Range, ...]
    text: str
    links: tuple[str, ...] = ()

    def holds(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.ranges)


class RollTable(Command, Rolls):
    """Made from a page's table; it is not among the commands that clients send."""

    type: Literal["roll_table"] = "roll_table"
    name: str
    dice: str
    rows: tuple[Row, ...]
    readers: Readers

    def run(self, play: Play) -> None:
        (result,) = roll(parse(self.dice), play.dice, {})
        hit = (row.text for row in self.rows if row.holds(result.total))
        play.result |= {"total": result.total, "text": next(hit, None)}
        play.emit("table_rolled", name=self.name, formula=self.dice, dice=result.dice, only=self.readers, **play.result)
