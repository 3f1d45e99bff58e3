"""What the party owns together."""

from typing import Any

from rules.core.base import Amount, Frozen, Key

PORTABLE = ("items", "weapons", "armour")
"""The lists of a sheet whose rows can change hands."""


class Stowed(Frozen):
    id: Key
    rows: Key
    values: dict[str, Any]
    """The row as it left its sheet, so that it arrives on the next one whole."""


class Stash(Frozen):
    money: Amount = 0
    goods: tuple[Stowed, ...] = ()
