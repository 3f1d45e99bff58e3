"""Play that keeps no log."""

from typing import Any, Protocol

from rules.core.events import Event
from rules.core.play import C_co, E_co, Play, R_co

NOTHING = Event(code="")


class QuietPlay(Play[C_co, R_co, E_co]):
    def emit(self, code: str, /, **values: Any) -> Event:
        return NOTHING


class Fights(Protocol):
    def fight(self, seed: str) -> tuple[str | None, int, list[str]]:
        """The winning side, the number of rounds, and who went down."""
