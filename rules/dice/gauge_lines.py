"""Reads CCFOLIA's `:HP-3`, which changes a gauge of whoever speaks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.core.figures import Gauge
from rules.core.text import Text
from rules.dice.grammar import NAME
from rules.dice.notation import Notation, parse
from rules.dice.openings import plain
from rules.errors import InvalidError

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

    def find(self, gauges: Sequence[Gauge], terms: Mapping[str, Text]) -> Gauge | None:
        """A gauge answers to its name in any language, to its id, and to its code among the game's `terms`."""
        for gauge in gauges:
            codes = [code for code, term in terms.items() if term == gauge.name]
            for spelling in (gauge.id, gauge.name.en, gauge.name.hant, gauge.name.hans, *codes):
                if plain(spelling).casefold() == self.name.casefold():
                    return gauge
        return None

    def amount(self) -> Notation:
        if self.sign in "*/" or not self.rest:
            raise InvalidError("bad_gauge_line")
        # A name on its own is no roll, but it is an amount.
        amount = parse(re.sub(rf"^({NAME})(?= |$)", r"{\1}", self.rest, flags=re.IGNORECASE))
        if amount.secret or amount.repeats or not amount.is_number:
            raise InvalidError("bad_gauge_line")
        if read_gauge_line(amount.comment):
            raise InvalidError("one_gauge_a_line")
        # ":HP-1d6+2" could take the 2 away or give it back.
        if self.sign == "-" and amount.tree.data == "binary" and amount.tree.children[1] in ("+", "-"):
            raise InvalidError("amount_needs_brackets", name=self.name, amount=amount.formula)
        return amount

    def change(self, gauge: Gauge, amount: int) -> int:
        return {"+": amount, "-": -amount, "=": amount - gauge.value}[self.sign]


def read_gauge_line(text: str) -> GaugeLine | None:
    text = text.strip()
    line = GAUGE_LINE.match(plain(text))
    return GaugeLine(line["name"], line["sign"], text[line.end() :]) if line else None
