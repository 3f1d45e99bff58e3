"""Reads CCFOLIA's `:HP-3`, which changes a gauge of whoever speaks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice.notation import Notation, parse
from rules.dice.openings import plain
from rules.errors import InvalidError
from rules.showing import Gauge

# One Latin letter is no name, since ":D +1" is a smile.
GAUGE_LINE = re.compile(r":(?![a-z][-+*/= ])(?P<name>[^\W\d_][\w ]*?) *(?P<sign>[-+*/=]) *", re.IGNORECASE)
AMOUNT = re.compile(r"[-+]?(?:[0-9({]|d[0-9%])", re.IGNORECASE)


@dataclass(frozen=True)
class GaugeLine:
    name: str
    sign: str
    rest: str

    @property
    def has_amount(self) -> bool:
        return bool(AMOUNT.match(plain(self.rest)))

    def find(self, gauges: Sequence[Gauge]) -> Gauge | None:
        for gauge in gauges:
            for spelling in (gauge.id, gauge.name.en, gauge.name.hant, gauge.name.hans):
                if plain(spelling).casefold() == self.name.casefold():
                    return gauge
        return None

    def amount(self) -> Notation:
        if self.sign in "*/" or not self.rest:
            raise InvalidError("bad_gauge_line")
        amount = parse(self.rest)
        if amount.secret or amount.repeats or not amount.is_number:
            raise InvalidError("bad_gauge_line")
        # ":HP-1d6+2" could take the 2 away or give it back.
        if self.sign == "-" and amount.tree.data == "binary" and amount.tree.children[1] != "*":
            raise InvalidError("amount_needs_brackets", name=self.name, amount=amount.formula)
        return amount

    def change(self, gauge: Gauge, amount: int) -> int:
        return {"+": amount, "-": -amount, "=": amount - gauge.value}[self.sign]


def read_gauge_line(text: str) -> GaugeLine | None:
    line = GAUGE_LINE.match(plain(text))
    return GaugeLine(line["name"], line["sign"], text[line.end() :]) if line else None
