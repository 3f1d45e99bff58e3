"""Play that keeps no log."""

from typing import Any, Protocol

from rules.events import Event
from rules.play import C, E, Play, R

NOTHING = Event(code="")


class QuietPlay(Play[C, R, E]):
    def emit(self, code: str, /, **values: Any) -> Event:
        return NOTHING


class Fights(Protocol):
    def fight(self, seed: str) -> tuple[str | None, int, list[str]]:
        """The winning side, the number of rounds, and who went down."""
