"""What the library and a game's catalogue each supply, so that the same commands answer the edits of both."""

from abc import ABC, abstractmethod

from rules.core.play import AnyPlay
from rules.core.text import Name


class PendingEdit(ABC):
    """An edit that waits for one holder's answer. The library and a game's catalogue each have their own kind."""

    name: Name
    edition: str

    @abstractmethod
    def take(self, play: AnyPlay, character_id: str) -> None:
        """Brings the holder's copy into line with the entry."""

    @abstractmethod
    def decline(self, play: AnyPlay, character_id: str) -> None:
        """Leaves the copy as it is, and notes that this edition is not to be offered again."""
