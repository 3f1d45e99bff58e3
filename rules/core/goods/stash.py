"""The stash, which holds the money and the goods that the party owns together."""

from typing import Any

from rules.core.base import Amount, Frozen, Key

PORTABLE = ("items", "weapons", "armour")
"""The names of the lists on a sheet whose rows can change hands."""


class Stowed(Frozen):
    """One row of goods in the stash."""

    id: Key
    rows: Key
    """The name of the list on a sheet where it belongs, such as `weapons`."""
    values: dict[str, Any]
    """All the fields that the row had on its last sheet, so that it arrives on the next one unchanged."""


class Stash(Frozen):
    """The money and the goods that the party owns together."""

    money: Amount = 0
    goods: tuple[Stowed, ...] = ()


class GroupStash(Stash):
    """What one group has gathered while the party is split. The party's own stash stays with the rest."""

    id: Key
