"""All that the rest of the program asks of a game."""

from abc import abstractmethod
from typing import Any, ClassVar

from rules.base import View, merged
from rules.card_table import CardTable
from rules.commands.base import Command
from rules.creation import Draft
from rules.exchange.slots import Exchange
from rules.figures import Breakdown
from rules.play import AnyPlay, C, R, Rulebook
from rules.play import Moment as Moment
from rules.text import Text, packaged
from rules.tracker.hooks import Tracker


class Game(Rulebook[C, R]):
    draft_type: ClassVar[type[Draft]]
    commands: ClassVar[tuple[type[Command], ...]]
    """The game's own commands. The common ones come with the registry."""
    exchange: ClassVar[Exchange]
    tracker: ClassVar[Tracker | None] = None
    card_table: ClassVar[CardTable | None] = None
    """A game has a tracker or a card table, and the table page shows that."""
    highlights: ClassVar[tuple[str, ...]] = ("turn_began",)
    """The events without dice that are worth telling an outside channel."""
    dialogs: ClassVar[tuple[str, ...]] = ()
    """The partials of its `dialogs.html` that are about one character."""
    group_dialogs: ClassVar[tuple[str, ...]] = ()
    """Those that are about several."""

    @property
    def name(self) -> Text:
        return self.words["game"]

    @property
    def about(self) -> Text:
        return self.words["game_about"]

    @property
    @abstractmethod
    def starter_ruleset(self) -> R: ...

    def ruleset(self, house_rules: dict[str, Any]) -> R:
        starter = self.starter_ruleset
        return starter.model_validate(merged(starter.model_dump(), house_rules)) if house_rules else starter

    @abstractmethod
    def derive(self, character: C, ruleset: R) -> View:
        """Every derived value, as plain numbers."""

    @abstractmethod
    def explain(self, character: C, ruleset: R, value: str) -> Breakdown: ...

    @abstractmethod
    def sheet_page(self, character: C, ruleset: R) -> View:
        """What the game's sheet template shows, beyond the sheet itself."""

    @abstractmethod
    def set_up_demo(self, play: AnyPlay) -> None: ...

    def demo_pages(self) -> list[dict[str, Any]]:
        pages: list[dict[str, Any]] = packaged(f"rules.{self.id}", "content/journal.toml")["pages"]
        return pages

    def prompt(self, character: C) -> View | None:
        """Something that the character's player is asked to do, fight or no fight."""
        return None
