"""An amount of points, XP and side plots, and the notation in which the game writes it."""

import re
from collections import Counter
from typing import Annotated

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.core.base import Frozen, half_width
from rules.games.infinity.sheet.traits import RANKS, Rank

LONGEST_RUN_OF_LETTERS = 5
PLOTS_PATTERN = r"\((?P<run>[0-9]{1,7})(?P<rank>[DCBAS])\)|(?P<plot>[DCBAS])"
"""This matches a counted run of side plots, such as `(12D)`, or a single one, such as `D`."""
NUMBER_PATTERN = r"(?P<number>[0-9]{1,7})(?P<unit>XP|分|點|点)?"
"""This matches a number of XP or of points. Points may have a Chinese unit, or none."""
SPACE_BEFORE_UNIT = r"\s+(?=XP|分|點|点)"
NUMBER_WITH_COMMAS = r"(?<![0-9,])[0-9]{1,3}(,[0-9]{3})+(?![0-9,])"
TWO_BARE_NUMBERS = r"[0-9]\s+[0-9]+(?![0-9]|XP)"
SEPARATOR = r"\s*\+\s*|\s+"


class Sum(Frozen):
    """A price, a reward or a balance. It has points, XP, and a count of side plots for each rank."""

    points: int = 0
    xp: int = 0
    plots: dict[Rank, int] = {}

    def __str__(self) -> str:
        """Returns the sum as the game writes it, such as `DD+4600`. A long run of one rank is counted, as `(12D)`."""
        plots = ""
        for rank in reversed(RANKS):
            count = self.plots.get(rank, 0)
            if count <= LONGEST_RUN_OF_LETTERS:
                plots += rank * count
            else:
                plots += f"({count}{rank})"

        parts = []
        if plots:
            parts.append(plots)
        if self.points:
            parts.append(str(self.points))
        if self.xp:
            parts.append(f"{self.xp}XP")
        return "+".join(parts) or "0"

    def __add__(self, other: "Sum") -> "Sum":
        plots = Counter(self.plots) + Counter(other.plots)
        return Sum(points=self.points + other.points, xp=self.xp + other.xp, plots=plots)


def _normalise(notation: str) -> str:
    """Returns the text in half-width capitals, with no space before a unit and no commas between thousands."""
    text = half_width(notation).upper()
    text = re.sub(SPACE_BEFORE_UNIT, "", text)
    return re.sub(NUMBER_WITH_COMMAS, lambda match: match[0].replace(",", ""), text)


def _is_well_formed(text: str) -> bool:
    """Returns whether each part of the text is some side plots, a number, or side plots followed by a number."""
    # `2 000` is refused, since it may be one number or two.
    if re.search(TWO_BARE_NUMBERS, text):
        return False
    for part in re.split(SEPARATOR, text):
        if not part or not re.fullmatch(f"(?:{PLOTS_PATTERN})*(?:{NUMBER_PATTERN})?", part):
            return False
    return True


def parse_sum(notation: str) -> Sum:
    """Returns the sum that is written as `DD+4600+10XP`. A space separates the parts as well as a plus does.

    Raises a validation error if the text is not a sum.
    """
    text = _normalise(notation)
    if not _is_well_formed(text):
        raise PydanticCustomError("bad_sum", "not points and side plots")

    points = 0
    xp = 0
    plots: Counter[str] = Counter()
    for match in re.finditer(f"{PLOTS_PATTERN}|{NUMBER_PATTERN}", text):
        if match["run"]:
            plots[match["rank"]] += int(match["run"])
        elif match["plot"]:
            plots[match["plot"]] += 1
        elif match["unit"] == "XP":
            xp += int(match["number"])
        else:
            points += int(match["number"])
    return Sum(points=points, xp=xp, plots={rank: plots[rank] for rank in RANKS if plots[rank]})


def parse_signed_sum(notation: str) -> tuple[Sum, bool]:
    """Returns a sum that may begin with a sign, and whether it is negative.

    A leading minus covers the whole sum, since `D+500` is one price.
    """
    text = half_width(notation)
    if text.startswith("-"):
        unsigned = text.removeprefix("-").replace("-", "+")
        return parse_sum(unsigned), True
    return parse_sum(text.removeprefix("+")), False


def _validate_sum(notation: str) -> str:
    parse_sum(notation)
    return notation


def _validate_signed_sum(notation: str) -> str:
    parse_signed_sum(notation)
    return notation


# A field of these types is checked to be a sum, and keeps the text as it was typed.
SumText = Annotated[str, StringConstraints(max_length=80), AfterValidator(_validate_sum)]
SignedSumText = Annotated[str, StringConstraints(max_length=80), AfterValidator(_validate_signed_sum)]


def covers(balance: Sum, price: Sum) -> bool:
    """Returns whether a balance can pay a price, without trading side plots of one rank for another."""
    for rank, count in price.plots.items():
        if balance.plots.get(rank, 0) < count:
            return False
    return balance.points >= price.points and balance.xp >= price.xp
