"""What a roll comes to."""

from rules.core.base import View
from rules.dice.source import Die


class Rolled(View):
    total: int
    success: bool | None
    dice: tuple[Die, ...]


class OpenEnded(Rolled):
    highest: int


class Listed(Rolled):
    """The faces themselves are the result, so nobody is told their total."""


class Tallied(Listed):
    counts: dict[int, int]
    """How many dice show each face."""


class Picked(Listed):
    picked: tuple[str, ...]
