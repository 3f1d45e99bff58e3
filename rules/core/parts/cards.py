"""The part for a game that is played with cards."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from rules.core.base import Frozen, View
from rules.core.figures import Call
from rules.core.play import AnyPlay, Play

CARDS = "cards"
"""The state of the card table is kept under this key, among a world's `others`."""


class CardTable(ABC):
    """This part shows the hands and the contest on the table page, where another game shows a fight."""

    state_type: ClassVar[type[Frozen]]
    """A campaign has one state of this type. The characters that it names are loaded with it."""
    view_type: ClassVar[type[View]]
    """This is the type that `show` returns, for the API's schema."""
    opening_events: ClassVar[tuple[str, ...]] = ()
    """An event with one of these codes opens a contest, and names the characters who are to play in it."""

    @abstractmethod
    def show(self, play: AnyPlay) -> View:
        """Returns the table as the viewer may see it, with what they may do."""

    @abstractmethod
    def calls(self, play: AnyPlay) -> list[Call]:
        """Returns what the table is waiting for the viewer's characters to do."""

    def show_answer(self, play: AnyPlay, character_id: str, called: Any) -> View:
        """Returns the table with only one character's hand, and what they may play to answer a called check."""
        return self.show(play)

    def in_play(self, state: Any) -> Frozen | None:
        """Returns the contest or its outcome, while either lies on the table."""
        return None

    def holds_cards(self, play: AnyPlay, character_id: str) -> bool:
        """Returns whether the character has a secret hand, which whoever takes them over would see."""
        return False

    def in_contest(self, play: AnyPlay, character_id: str) -> bool:
        """Returns whether the table cannot go on without the character."""
        return False

    def regrouped(self, play: AnyPlay, before: Any, after: Any) -> Frozen:
        """Returns the table as it is stored once the groups have changed, with each contest in its players' group."""
        table: Frozen = after
        return table


def card_state(play: Play) -> Frozen | None:
    """Returns the state of the card table, or None if no card has been dealt yet."""
    return play.others.get(CARDS)
