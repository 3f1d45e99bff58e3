"""The clash 對殺: which values remove which, and who is left standing."""

from dataclasses import dataclass
from typing import Literal

from rules.core.base import Frozen
from rules.games.arcana.cards import CardId, is_gospel

Role = Literal["active", "passive"]
Fate = Literal["left", "cancelled", "removed", "spent", "void"]
Failure = Literal["triggered", "given_up"]
Reason = Literal["triggered", "given_up", "gospel", "value_left", "none_left"]


class Value(Frozen):
    card: CardId | None = None
    value: int | None = None
    """None for a Gospel, and for an Apocrypha that the GM drew."""
    fate: Fate = "left"


@dataclass(frozen=True)
class Result:
    active: tuple[Value, ...]
    passive: tuple[Value, ...]
    winner: Role
    reason: Reason

    @property
    def critical(self) -> bool:
        return self.reason in ("triggered", "gospel")


class _Standing:
    """One side's values, highest first, as they are struck out."""

    def __init__(self, values: list[Value]) -> None:
        self.values = sorted(values, key=lambda each: (each.value is not None, -(each.value or 0)))
        self.strike([n for n, each in enumerate(self.values) if each.value is None and n not in self.gospels], "void")

    @property
    def gospels(self) -> list[int]:
        standing = ((n, each.card) for n, each in enumerate(self.values) if each.fate == "left")
        return [n for n, card in standing if card and is_gospel(card)]

    @property
    def numbers(self) -> dict[int, int]:
        return {n: each.value for n, each in enumerate(self.values) if each.fate == "left" and each.value is not None}

    def strike(self, places: list[int], fate: Fate) -> None:
        for place in places:
            self.values[place] = self.values[place].but(fate=fate)


def _cancel_equals(active: _Standing, passive: _Standing) -> None:
    pairs = min(len(active.gospels), len(passive.gospels))
    for side in (active, passive):
        side.strike(side.gospels[:pairs], "cancelled")
    for place, value in active.numbers.items():
        if equal := [other for other, theirs in passive.numbers.items() if theirs == value]:
            active.strike([place], "cancelled")
            passive.strike(equal[:1], "cancelled")


def _remove_lower(active: _Standing, passive: _Standing, spending: bool) -> None:
    while active.numbers and passive.numbers:
        lower, higher = sorted((active, passive), key=lambda side: max(side.numbers.values()))
        lower.strike(list(lower.numbers)[: 1 if spending else None], "removed")
        higher.strike(list(higher.numbers)[: int(spending)], "spent")


def clash(values: dict[Role, list[Value]], failures: dict[Role, Failure], spending: bool = False) -> Result:
    sides = {role: _Standing(each) for role, each in values.items()}
    active, passive = sides["active"], sides["passive"]
    winner: Role
    reason: Reason
    if failures:
        for role in failures:
            sides[role].strike(list(range(len(values[role]))), "void")
        winner, reason = ("passive", failures["active"]) if "active" in failures else ("active", failures["passive"])
    else:
        _cancel_equals(active, passive)
        if active.gospels or passive.gospels:
            winner, reason = "active" if active.gospels else "passive", "gospel"
            loser = passive if active.gospels else active
            loser.strike(list(loser.numbers), "removed")
        else:
            _remove_lower(active, passive, spending)
            winner = "active" if active.numbers else "passive"
            reason = "value_left" if sides[winner].numbers else "none_left"
    return Result(tuple(active.values), tuple(passive.values), winner, reason)
