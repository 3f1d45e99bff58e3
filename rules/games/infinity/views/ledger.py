"""The ledger, film by film."""

from itertools import groupby

from rules.core.base import View
from rules.games.infinity import ledger
from rules.games.infinity.sheet import InfinitySheet, LedgerLine


class Chapter(View):
    film: str
    lines: tuple[LedgerLine, ...]


class LedgerView(View):
    worth: str
    films: tuple[Chapter, ...]
    """The newest first. What is bought after a film is listed under it."""


def show_ledger(sheet: InfinitySheet) -> LedgerView:
    films = groupby(reversed(sheet.ledger.lines), key=lambda line: line.film)
    return LedgerView(
        worth=str(ledger.worth(sheet)), films=tuple(Chapter(film=film, lines=tuple(lines)) for film, lines in films)
    )
