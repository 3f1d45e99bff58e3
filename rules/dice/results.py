"""Holds the kinds of result that a roll can have."""

from rules.core.base import View
from rules.dice.source import Die


class Rolled(View):
    """This is the result of a roll. `success` is null unless the roll was compared with a number."""

    total: int
    success: bool | None
    dice: tuple[Die, ...]


class OpenEnded(Rolled):
    """This is the result of a roll such as `5U6[6]`, which also gives the total of its highest die."""

    highest: int


class Listed(Rolled):
    """In this roll the faces themselves are the result, so nobody is told their total."""


class Tallied(Listed):
    """This is the result of a roll such as `20TY6`. `counts` says how many dice show each face."""

    counts: dict[int, int]


class Picked(Listed):
    """This is the result of a choice, such as `choice[north, south]`."""

    picked: tuple[str, ...]
