"""Points, XP and side plots. Nothing is bought on credit."""

import re
from typing import Annotated

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.base import MILLION, Frozen, half_width
from rules.errors import RuleError
from rules.infinity.sheet import InfinitySheet
from rules.infinity.state import InfinityPlay
from rules.infinity.traits import RANKS, Rank


class Sum(Frozen):
    points: int = 0
    xp: int = 0
    plots: dict[Rank, int] = {}

    def __str__(self) -> str:
        """As the game writes it: `DD+4600`. A long run of one rank is counted instead."""
        counts = ((rank, self.plots.get(rank, 0)) for rank in reversed(RANKS))
        plots = "".join(rank * count if count <= 5 else f"({count}{rank})" for rank, count in counts)
        return "+".join(filter(None, [plots, str(self.points or ""), f"{self.xp}XP" * bool(self.xp)])) or "0"


def read(notation: str) -> Sum:
    points, xp, plots = 0, 0, ""
    for part in re.sub(r"\s", "", half_width(notation).upper()).split("+"):
        found = re.fullmatch(r"([DCBAS]*)(?:([0-9]{1,7})(XP|分)?)?", part)
        if not (part and found):
            raise PydanticCustomError("bad_sum", "not points and side plots")
        number, plots = int(found[2] or 0), plots + found[1]
        points, xp = (points, xp + number) if found[3] == "XP" else (points + number, xp)
    return Sum(points=points, xp=xp, plots={rank: plots.count(rank) for rank in RANKS if rank in plots})


SumText = Annotated[str, StringConstraints(max_length=80), AfterValidator(lambda text: read(text) and text)]


def balance(sheet: InfinitySheet) -> Sum:
    return Sum(points=sheet.points, xp=sheet.xp, plots=sheet.plots)


def transfer(play: InfinityPlay, character: str, paid: Sum, gained: Sum) -> None:
    have = balance(play[character].sheet)
    points, xp = have.points - paid.points + gained.points, have.xp - paid.xp + gained.xp
    plots = {rank: have.plots.get(rank, 0) - paid.plots.get(rank, 0) + gained.plots.get(rank, 0) for rank in RANKS}
    if min(points, xp, *plots.values()) < 0:
        raise RuleError("cannot_afford", price=str(paid), balance=str(have))
    if max(points, xp, *plots.values()) > MILLION:
        raise RuleError("ledger_full", most=f"{MILLION:,}")
    play.change_sheet(character, points=points, xp=xp, plots={rank: count for rank, count in plots.items() if count})
