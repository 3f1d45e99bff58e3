"""This module holds a play that keeps no log, and what a game's tracker promises to a forecast."""

from typing import Any, NamedTuple, Protocol

from rules.characters import Character
from rules.core.events import Event
from rules.core.play import C_co, E_co, Play, R_co

EMPTY_EVENT = Event(code="")


class QuietPlay(Play[C_co, R_co, E_co]):
    """This play records no events. It saves their cost where nobody will read them."""

    def emit(self, code: str, /, **values: Any) -> Event:
        return EMPTY_EVENT


class FightResult(NamedTuple):
    """This says how one fight of a forecast ended."""

    winner: str | None
    """This is the side that was left standing, or None for a draw."""
    rounds: int
    fallen: list[str]
    """These are the ids of the characters who were down at the end of any round."""


class FightSimulator(Protocol):
    """A simulator plays the same encounter again and again, each time from its start."""

    def substitute(self, character: Character) -> None:
        """Has a character start the next fights in place of the one with the same id."""

    def fight(self, seed: str) -> FightResult:
        """Plays one fight. The same seed always gives the same result."""
