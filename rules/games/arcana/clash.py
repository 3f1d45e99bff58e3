"""The clash 對殺 decides a contest, by comparing the values that the two sides have played.

Equal values cancel first. Then higher values remove lower ones. Whoever has a value left wins, and if nobody has,
the passive side wins.
"""

from dataclasses import dataclass
from typing import Literal

from rules.core.base import Frozen
from rules.games.arcana.cards import CardId, is_gospel

Role = Literal["active", "passive"]
Fate = Literal["left", "cancelled", "removed", "spent", "void"]
"""A value is `left` standing, `cancelled` by its equal, `removed` by a better one, or `spent` on removing another.
A `void` value never counted."""
Failure = Literal["triggered", "given_up"]
"""A side fails outright if its Apocrypha is `triggered` against it, or `given_up` with an overdraw."""
Reason = Literal["triggered", "given_up", "gospel", "value_left", "none_left"]


class Value(Frozen):
    """This is one thing that a side brings to the clash: a card, or a number that the GM gave."""

    card: CardId | None = None
    value: int | None = None
    """A Gospel has no number, and neither has an Apocrypha that the GM drew."""
    fate: Fate = "left"


@dataclass(frozen=True)
class ClashResult:
    """This says who won and why, and what became of each side's values."""

    active: tuple[Value, ...]
    passive: tuple[Value, ...]
    winner: Role
    reason: Reason

    @property
    def critical(self) -> bool:
        return self.reason in ("triggered", "gospel")


def _is_gospel_value(value: Value) -> bool:
    return value.card is not None and is_gospel(value.card)


def _highest_first(value: Value) -> tuple[bool, int]:
    """Returns a sort key that puts the cards without a number first, and then the numbers from the highest down."""
    if value.value is None:
        return False, 0
    return True, -value.value


class _Lineup:
    """A lineup holds one side's values during the clash, highest first. A value that falls keeps its position."""

    def __init__(self, values: list[Value]) -> None:
        self.values = sorted(values, key=_highest_first)
        for position, value in enumerate(self.values):
            # This is an Apocrypha that the GM drew, which gives no value.
            if value.value is None and not _is_gospel_value(value):
                self.mark([position], "void")

    def gospels_left(self) -> list[int]:
        """Returns the positions of the Gospels that still stand."""
        positions = []
        for position, value in enumerate(self.values):
            if value.fate == "left" and _is_gospel_value(value):
                positions.append(position)
        return positions

    def numbers_left(self) -> dict[int, int]:
        """Returns the numbers that still stand, by their positions."""
        numbers = {}
        for position, value in enumerate(self.values):
            if value.fate == "left" and value.value is not None:
                numbers[position] = value.value
        return numbers

    def highest_number(self) -> int:
        return max(self.numbers_left().values())

    def mark(self, positions: list[int], fate: Fate) -> None:
        for position in positions:
            self.values[position] = self.values[position].but(fate=fate)

    def mark_all(self, fate: Fate) -> None:
        self.values = [value.but(fate=fate) for value in self.values]

    def mark_numbers_left(self, fate: Fate) -> None:
        self.mark(list(self.numbers_left()), fate)

    def mark_highest_number(self, fate: Fate) -> None:
        first_position = min(self.numbers_left())
        self.mark([first_position], fate)


def _cancel_gospels(active: _Lineup, passive: _Lineup) -> None:
    """Cancels opposing Gospels in pairs."""
    pairs = min(len(active.gospels_left()), len(passive.gospels_left()))
    for lineup in (active, passive):
        lineup.mark(lineup.gospels_left()[:pairs], "cancelled")


def _cancel_equal_numbers(active: _Lineup, passive: _Lineup) -> None:
    """Cancels equal numbers in pairs, one from each side."""
    for active_position, active_number in active.numbers_left().items():
        for passive_position, passive_number in passive.numbers_left().items():
            if passive_number == active_number:
                active.mark([active_position], "cancelled")
                passive.mark([passive_position], "cancelled")
                break


def _remove_lower_numbers(active: _Lineup, passive: _Lineup, spending: bool) -> None:
    """Lets higher numbers remove lower ones, until one side has none left."""
    while active.numbers_left() and passive.numbers_left():
        lower, higher = sorted((active, passive), key=_Lineup.highest_number)
        if spending:
            lower.mark_highest_number("removed")
            higher.mark_highest_number("spent")
        else:
            lower.mark_numbers_left("removed")


def _decide_by_failure(active: _Lineup, passive: _Lineup, failures: dict[Role, Failure]) -> tuple[Role, Reason]:
    """Returns the winner when a side has failed outright. A failure beats even a Gospel."""
    if "passive" in failures:
        passive.mark_all("void")
    if "active" in failures:
        active.mark_all("void")
        # The passive side wins even if it has failed too.
        return "passive", failures["active"]
    return "active", failures["passive"]


def _decide_by_values(active: _Lineup, passive: _Lineup, spending: bool) -> tuple[Role, Reason]:
    """Plays the values against one another, and returns the winner."""
    _cancel_gospels(active, passive)
    _cancel_equal_numbers(active, passive)

    if active.gospels_left():
        passive.mark_numbers_left("removed")
        return "active", "gospel"
    if passive.gospels_left():
        active.mark_numbers_left("removed")
        return "passive", "gospel"

    _remove_lower_numbers(active, passive, spending)
    if active.numbers_left():
        return "active", "value_left"
    if passive.numbers_left():
        return "passive", "value_left"
    return "passive", "none_left"


def clash(values: dict[Role, list[Value]], failures: dict[Role, Failure], spending: bool = False) -> ClashResult:
    """Returns the outcome of a contest. `failures` has only the sides that have failed outright.

    `spending` is a house rule. With it, a value removes only one lower value, and is then used up.
    """
    active = _Lineup(values["active"])
    passive = _Lineup(values["passive"])
    if failures:
        winner, reason = _decide_by_failure(active, passive, failures)
    else:
        winner, reason = _decide_by_values(active, passive, spending)
    return ClashResult(tuple(active.values), tuple(passive.values), winner, reason)
