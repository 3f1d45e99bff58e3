"""The part for a game's demo: a campaign that is ready to play, which the home page offers."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from rules.core.play import AnyPlay
from rules.core.text import packaged


class Demo(ABC):
    """This part fills a new campaign from TOML files."""

    package: ClassVar[str]
    """The `content` folder of this package holds `journal.toml` and `scene.toml`."""

    @abstractmethod
    def set_up(self, play: AnyPlay) -> None:
        """Creates the characters, and begins their fight or contest."""

    def set_up_opening(self, play: AnyPlay) -> None:
        """Creates the demo as it is before its fight has begun."""
        self.set_up(play)

    def ready_fight(self, play: AnyPlay) -> None:
        """Makes the choices that would stand between a prepared fight and its first attack."""
        return

    def content(self, name: str) -> dict[str, Any]:
        """Returns the data in one of the game's content files."""
        return packaged(self.package, f"content/{name}.toml")

    def pages(self) -> list[dict[str, Any]]:
        """Returns the pages of the demo's journal."""
        pages: list[dict[str, Any]] = self.content("journal")["pages"]
        return pages

    def scene(self) -> dict[str, Any]:
        """Returns the scene that the demo opens on. Its `notes` are the GM's page for it."""
        return self.content("scene")

    def route(self) -> dict[str, Any] | None:
        """Returns an expedition that leads to the scene, if the demo has one."""
        return None
