"""Reads chat lines such as `:HP-3`, which change a gauge of the speaker's character. The notation is CCFOLIA's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.core.figures import Gauge
from rules.core.text import Text
from rules.dice.grammar import NAME
from rules.dice.notation import Notation, parse
from rules.dice.openings import plain
from rules.errors import InvalidError

# A single Latin letter does not count as a name, because ":D +1" is a smile.
GAUGE_LINE = re.compile(r":(?![a-z][-+*/= ])(?P<name>[^\W\d_][\w ]*?) *(?P<sign>[-+*/=]) *", re.IGNORECASE)
AMOUNT = re.compile(r"[-+]?(?:[0-9({]|d[0-9%])", re.IGNORECASE)
LEADING_NAME = re.compile(rf"^({NAME})(?= |$)", re.IGNORECASE)


@dataclass(frozen=True)
class GaugeLine:
    """This is a chat line in three parts. In `:HP-1d6 a trap`, they are `HP`, `-` and `1d6 a trap`."""

    name: str
    sign: str
    rest: str

    @property
    def has_amount(self) -> bool:
        """Tells whether the sign is followed by what looks like a number or dice."""
        return bool(AMOUNT.match(plain(self.rest)))

    def find(self, gauges: Sequence[Gauge], terms: Mapping[str, Text]) -> Gauge | None:
        """Returns the gauge that the line names, or None.

        A gauge answers to its name in any language, to its id, and to its code among the game's `terms`.
        """
        for gauge in gauges:
            codes = [code for code, term in terms.items() if term == gauge.name]
            for spelling in (gauge.id, gauge.name.en, gauge.name.hant, gauge.name.hans, *codes):
                if plain(spelling).casefold() == self.name.casefold():
                    return gauge
        return None

    def amount(self) -> Notation:
        """Returns the amount, ready to be rolled. Raises InvalidError unless it is one unambiguous number."""
        if self.sign in "*/" or not self.rest:
            raise InvalidError("bad_gauge_line")

        # The parser refuses a bare name, which is no roll. It is a good amount, so it is put in braces.
        amount = parse(LEADING_NAME.sub(r"{\1}", self.rest))
        if amount.secret or amount.repeats or not amount.is_number:
            raise InvalidError("bad_gauge_line")
        if read_gauge_line(amount.comment):
            raise InvalidError("one_gauge_a_line")

        # ":HP-1d6+2" could take the 2 away or give it back.
        is_sum = amount.tree.data == "binary" and amount.tree.children[1] in ("+", "-")
        if self.sign == "-" and is_sum:
            raise InvalidError("amount_needs_brackets", name=self.name, amount=amount.formula)
        return amount

    def change(self, gauge: Gauge, amount: int) -> int:
        """Returns how much the line adds to the gauge, once its amount has been rolled."""
        if self.sign == "=":
            return amount - gauge.value
        if self.sign == "-":
            return -amount
        return amount


def read_gauge_line(text: str) -> GaugeLine | None:
    """Returns the parts of a line such as `:HP-3`, or None for any other text."""
    text = text.strip()
    match = GAUGE_LINE.match(plain(text))
    if match is None:
        return None
    return GaugeLine(match["name"], match["sign"], text[match.end() :])
