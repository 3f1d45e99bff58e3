"""All that the rest of the program asks of a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Literal

from rules.base import View, merged
from rules.card_table import CardTable
from rules.characters import Character
from rules.commands.base import Command
from rules.creation import Draft
from rules.effects import Effect, EffectBody
from rules.errors import InvalidError
from rules.exchange.slots import Exchange
from rules.play import C, Play, R
from rules.showing import Breakdown, Gauge, Health
from rules.text import Name, Text, Words, packaged
from rules.tracker.hooks import Tracker

Moment = Literal["round_end", "place", "expiry"]
"""When an effect may fire: at the end of a round, at its holder's place in the order, or as it runs out."""


class Game(ABC, Generic[C, R]):
    id: ClassVar[str]
    words: ClassVar[Words]
    character_type: type[C]
    effect_type: ClassVar[type[Effect]]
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
    def subtitle(self, character: C, ruleset: R) -> Name | None: ...

    @abstractmethod
    def health(self, character: C, ruleset: R) -> Health: ...

    @abstractmethod
    def gauges(self, character: C, ruleset: R) -> tuple[Gauge, ...]: ...

    @abstractmethod
    def labels(self, character: C, ruleset: R) -> list[tuple[Name, int]]:
        """What `{braces}` can name in a dice expression."""

    @abstractmethod
    def adjustable(self, ruleset: R) -> Mapping[str, Name]:
        """The values that an effect's `adjust` may name."""

    @abstractmethod
    def checks(self, ruleset: R) -> Mapping[str, Name]:
        """The checks that an effect's `modifiers` may name."""

    @abstractmethod
    def set_up_demo(self, play: Play[C, R]) -> None: ...

    def demo_pages(self) -> list[dict[str, Any]]:
        pages: list[dict[str, Any]] = packaged(f"rules.{self.id}", "content/journal.toml")["pages"]
        return pages

    def describe(self, effect: EffectBody) -> list[Name]:
        """What the game's own fields of an effect do, in short phrases."""
        return []

    def marks(self, character: C, readable: bool) -> list[Name]:
        """Conditions of the game's own, shown beside the effects."""
        return []

    def prompt(self, character: C) -> View | None:
        """Something that the character's player is asked to do, fight or no fight."""
        return None

    def change_gauge(self, play: Play[C, R], character: str, gauge: str, by: int) -> None:
        """Moves one of its `gauges` as the game's own command for that would, for a chat line such as `:HP-3`."""
        raise InvalidError("gauge_not_by_chat")

    def reconcile(self, play: Play[C, R], before: Character | None, character: str) -> None:
        """Checks a character and brings it into line, after its sheet or its effects have changed."""

    def fire(self, play: Play[C, R], character: str, effect: Effect, moment: Moment) -> None:
        """Lets an effect do whatever it does at this moment."""
