"""This view shows a character's ledger, film by film."""

from itertools import groupby

from rules.core.base import View
from rules.games.infinity.economy import ledger
from rules.games.infinity.sheet.model import InfinitySheet, LedgerLine


class LedgerSection(View):
    """A section holds the lines of one film. What is bought after a film is listed under it."""

    film: str
    lines: tuple[LedgerLine, ...]


class LedgerView(View):
    """The ledger shows a character's total worth and its lines, with the newest first."""

    worth: str
    films: tuple[LedgerSection, ...]


def ledger_view(sheet: InfinitySheet) -> LedgerView:
    newest_first = reversed(sheet.ledger.lines)
    sections = []
    for film, lines in groupby(newest_first, key=lambda line: line.film):
        sections.append(LedgerSection(film=film, lines=tuple(lines)))
    return LedgerView(worth=str(ledger.worth(sheet)), films=tuple(sections))
