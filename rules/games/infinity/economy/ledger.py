"""A character's balance of points, XP and side plots, and the payments that change it."""

from rules.core import histories
from rules.core.base import MILLION
from rules.core.long_text import storable
from rules.core.text import Name
from rules.errors import RuleError
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.films import film_of
from rules.games.infinity.sheet.model import InfinitySheet, LedgerLine
from rules.games.infinity.sheet.traits import RANKS
from rules.games.infinity.state import InfinityPlay


def balance(sheet: InfinitySheet) -> Sum:
    """Returns what the character has to spend."""
    return Sum(points=sheet.points, xp=sheet.xp, plots=sheet.plots)


def worth(sheet: InfinitySheet) -> Sum:
    """Returns the side plots and points that they hold or have spent on lasting things.

    XP does not count, and neither does what went on repairs and services.
    """
    held_and_invested = balance(sheet) + sheet.ledger.invested
    return held_and_invested.but(xp=0)


def check_between_films(play: InfinityPlay) -> None:
    """Refuses the command while a film is running, since the team meets the Lord God only between films."""
    film = film_of(play)
    play.require_unless_forced(not film.running, "film_is_running", title=film.title)


def _text_or_blank(amount: Sum) -> str:
    if amount == Sum():
        return ""
    return str(amount)


def _change_balance(play: InfinityPlay, character_id: str, paid: Sum, gained: Sum) -> None:
    """Saves the new balance. Raises RuleError if any part of it would be negative, or too large to store."""
    old = balance(play[character_id].sheet)
    points = old.points - paid.points + gained.points
    xp = old.xp - paid.xp + gained.xp
    plots = {}
    for rank in RANKS:
        count = old.plots.get(rank, 0) - paid.plots.get(rank, 0) + gained.plots.get(rank, 0)
        if count:
            plots[rank] = count

    amounts = [points, xp, *plots.values()]
    if min(amounts) < 0:
        raise RuleError("cannot_afford", price=str(paid), balance=str(old))
    if max(amounts) > MILLION:
        raise RuleError("ledger_full", most=f"{MILLION:,}")
    play.change_sheet(character_id, points=points, xp=xp, plots=plots)


def transfer(
    play: InfinityPlay, character_id: str, paid: Sum, gained: Sum, name: Name | None = None, invests: bool = False
) -> None:
    """Takes one sum from a character and gives them another. Raises RuleError if they cannot afford it.

    A transfer with a `name` gets a line in the ledger. If it also `invests`, the payment still counts toward the
    character's worth.
    """
    _change_balance(play, character_id, paid, gained)
    if not name or paid + gained == Sum():
        return

    if invests:
        ledger = play[character_id].sheet.ledger
        play.change_sheet(character_id, ledger=ledger.but(invested=ledger.invested + paid))
    line = LedgerLine(
        film=film_of(play).title, name=storable(name), paid=_text_or_blank(paid), gained=_text_or_blank(gained)
    )
    histories.append(play, character_id, "ledger", line)
