"""What the rest of the program asks of a game that is played with cards."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from rules.core.base import Frozen, View
from rules.core.figures import Call
from rules.core.play import AnyPlay, Play


class CardTable(ABC):
    state_type: ClassVar[type[Frozen]]
    """One for each campaign. The characters that it names are loaded with it."""
    view_type: ClassVar[type[View]]

    @abstractmethod
    def show(self, play: AnyPlay) -> View:
        """The table as the viewer may see it, with what they may do."""

    @abstractmethod
    def calls(self, play: AnyPlay) -> list[Call]:
        """What the table is waiting for the viewer's characters to do."""

    def show_answer(self, play: AnyPlay, character: str, called: Any) -> View:
        """The table with one hand alone, and the limits of the check that it is to answer."""
        return self.show(play)

    def in_play(self, state: Any) -> Frozen | None:
        """The contest or its outcome, while either lies on the table."""
        return None

    def holds_cards(self, play: AnyPlay, character: str) -> bool:
        """Whoever takes such a character over is shown a secret hand."""
        return False

    def in_contest(self, play: AnyPlay, character: str) -> bool:
        """The table cannot go on without such a character."""
        return False


def card_table(play: Play) -> CardTable | None:
    return play.game.card_table if isinstance(play.game.card_table, CardTable) else None
