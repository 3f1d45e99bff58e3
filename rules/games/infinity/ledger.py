"""What a character holds, has been paid and has spent. Nothing is bought on credit."""

from rules.core import histories
from rules.core.base import MILLION
from rules.core.films import film_of
from rules.core.long_text import storable
from rules.core.text import Name
from rules.errors import RuleError
from rules.games.infinity.sheet import InfinitySheet, LedgerLine
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.sums import NUMBER as NUMBER
from rules.games.infinity.sums import PLOTS as PLOTS
from rules.games.infinity.sums import SignedSumText as SignedSumText
from rules.games.infinity.sums import Sum as Sum
from rules.games.infinity.sums import SumText as SumText
from rules.games.infinity.sums import covers as covers
from rules.games.infinity.sums import read as read
from rules.games.infinity.sums import read_signed as read_signed
from rules.games.infinity.traits import RANKS


def balance(sheet: InfinitySheet) -> Sum:
    return Sum(points=sheet.points, xp=sheet.xp, plots=sheet.plots)


def worth(sheet: InfinitySheet) -> Sum:
    """Side plots and points, spent or not. What went on repairs and services is gone."""
    return (balance(sheet) + sheet.ledger.invested).but(xp=0)


def check_with_the_lord_god(play: InfinityPlay) -> None:
    film = film_of(play)
    play.limit(not film.running, "film_is_running", title=film.title)


def _record(play: InfinityPlay, character: str, name: Name, paid: Sum, gained: Sum, invests: bool) -> None:
    if invests:
        ledger = play[character].sheet.ledger
        play.change_sheet(character, ledger=ledger.but(invested=ledger.invested + paid))
    line = LedgerLine(
        film=film_of(play).title,
        name=storable(name),
        paid=str(paid) if paid != Sum() else "",
        gained=str(gained) if gained != Sum() else "",
    )
    histories.append(play, character, "ledger", line)


def transfer(
    play: InfinityPlay, character: str, paid: Sum, gained: Sum, name: Name | None = None, invests: bool = False
) -> None:
    """With a `name`, it gets a line in the ledger. What it `invests` still counts toward the character's worth."""
    have = balance(play[character].sheet)
    points, xp = have.points - paid.points + gained.points, have.xp - paid.xp + gained.xp
    plots = {rank: have.plots.get(rank, 0) - paid.plots.get(rank, 0) + gained.plots.get(rank, 0) for rank in RANKS}
    if min(points, xp, *plots.values()) < 0:
        raise RuleError("cannot_afford", price=str(paid), balance=str(have))
    if max(points, xp, *plots.values()) > MILLION:
        raise RuleError("ledger_full", most=f"{MILLION:,}")
    play.change_sheet(character, points=points, xp=xp, plots={rank: count for rank, count in plots.items() if count})
    if name and paid + gained != Sum():
        _record(play, character, name, paid, gained, invests)
