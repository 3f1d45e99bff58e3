"""An amount of points, XP and side plots, and how it is written."""

import re
from collections import Counter
from typing import Annotated

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.core.base import Frozen, half_width
from rules.games.infinity.traits import RANKS, Rank


class Sum(Frozen):
    points: int = 0
    xp: int = 0
    plots: dict[Rank, int] = {}

    def __str__(self) -> str:
        """As the game writes it: `DD+4600`. A long run of one rank is counted instead."""
        counts = ((rank, self.plots.get(rank, 0)) for rank in reversed(RANKS))
        plots = "".join(rank * count if count <= 5 else f"({count}{rank})" for rank, count in counts)
        return "+".join(filter(None, [plots, str(self.points or ""), f"{self.xp}XP" * bool(self.xp)])) or "0"

    def __add__(self, other: "Sum") -> "Sum":
        plots = Counter(self.plots) + Counter(other.plots)
        return Sum(points=self.points + other.points, xp=self.xp + other.xp, plots=plots)


PLOTS = r"\((?P<run>[0-9]{1,7})(?P<rank>[DCBAS])\)|(?P<plot>[DCBAS])"
NUMBER = r"(?P<number>[0-9]{1,7})(?P<unit>XP|分|點|点)?"


def read(notation: str) -> Sum:
    """Parts are set apart by a plus or a space. `2 000` is refused, since it may be one number or two."""
    text = re.sub(r"\s+(?=XP|分|點|点)", "", half_width(notation).upper())
    text = re.sub(r"(?<![0-9,])[0-9]{1,3}(,[0-9]{3})+(?![0-9,])", lambda found: found[0].replace(",", ""), text)
    words = re.split(r"\s*\+\s*|\s+", text)
    two_bare_numbers = re.search(r"[0-9]\s+[0-9]+(?![0-9]|XP)", text)
    if two_bare_numbers or not all(word and re.fullmatch(f"(?:{PLOTS})*(?:{NUMBER})?", word) for word in words):
        raise PydanticCustomError("bad_sum", "not points and side plots")
    points, xp, plots = 0, 0, Counter[str]()
    for part in re.finditer(f"{PLOTS}|{NUMBER}", text):
        if part["run"]:
            plots[part["rank"]] += int(part["run"])
        elif part["plot"]:
            plots[part["plot"]] += 1
        elif part["unit"] == "XP":
            xp += int(part["number"])
        else:
            points += int(part["number"])
    return Sum(points=points, xp=xp, plots={rank: plots[rank] for rank in RANKS if plots[rank]})


def read_signed(notation: str) -> tuple[Sum, bool]:
    """The sum, and whether it is taken away. A leading minus covers all of it, since `D+500` is one price."""
    text = half_width(notation)
    if text.startswith("-"):
        return read(text[1:].replace("-", "+")), True
    return read(text.removeprefix("+")), False


SumText = Annotated[str, StringConstraints(max_length=80), AfterValidator(lambda text: read(text) and text)]
SignedSumText = Annotated[
    str, StringConstraints(max_length=80), AfterValidator(lambda text: read_signed(text) and text)
]


def covers(held: Sum, wanted: Sum) -> bool:
    enough_plots = all(held.plots.get(rank, 0) >= count for rank, count in wanted.plots.items())
    return enough_plots and held.points >= wanted.points and held.xp >= wanted.xp
