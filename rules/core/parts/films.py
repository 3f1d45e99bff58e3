"""The part for a game that is played in films: adventures with missions, which are paid for when the team returns."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from rules.characters import Viewer
from rules.core.base import Frozen, View
from rules.core.play import AnyPlay

FILM = "film"
"""The state of the film is kept under this key, among a world's `others`."""


class Films(ABC):
    """This part serves the film's page. In its methods, `film` is the stored state, or None before the first film."""

    state_type: ClassVar[type[Frozen]]
    """A campaign has one state of this type."""
    view_type: ClassVar[type[View]]
    """This is the type that `show` returns, for the API's schema."""

    @abstractmethod
    def show(self, film: Any, viewer: Viewer) -> View:
        """Returns the film as the viewer may see it."""

    @abstractmethod
    def is_running(self, film: Any) -> bool:
        """Returns whether the team is in a film now. The catalogue is closed until it returns."""

    @abstractmethod
    def begin(self, play: AnyPlay, prepared: dict[str, Any]) -> None:
        """Begins the film that an adventure holds, with its missions."""

    @abstractmethod
    def earner_ids(self, film: Any) -> list[str]:
        """Returns the ids of the characters whom the missions name as their earners. Only the GM may know them."""

    @abstractmethod
    def as_prepared(self, versions: list[Any]) -> list[dict[str, Any]]:
        """Returns the JSON of each film as it was before play, given all the state's versions from the oldest on."""

    @abstractmethod
    def usual_xp(self, ruleset: Any) -> int:
        """Returns the experience that the GM is offered to award at the end of a film."""
