"""All that the rest of the program asks of a game."""

from abc import abstractmethod
from typing import Any, ClassVar

from rules.core.base import View, merged
from rules.core.card_table import CardTable
from rules.core.catalogue import Catalogue
from rules.core.channels import STORY
from rules.core.commands.base import Command
from rules.core.creation import Draft
from rules.core.figures import Breakdown, Chance, PaletteLine
from rules.core.import_export.slots import ImportExport
from rules.core.play import AnyPlay, C, R, Rulebook
from rules.core.play import Moment as Moment
from rules.core.text import Language, Text, packaged
from rules.tracker.hooks import Tracker


class Game(Rulebook[C, R]):
    draft_type: ClassVar[type[Draft]]
    commands: ClassVar[tuple[type[Command], ...]]
    """The game's own commands. The common ones come with the registry."""
    exchange: ClassVar[ImportExport]
    tracker: ClassVar[Tracker | None] = None
    card_table: ClassVar[CardTable | None] = None
    """A game has a tracker or a card table, and the table page shows that."""
    catalogue: ClassVar[Catalogue | None] = None
    opening_rules: ClassVar[dict[str, Any]] = {}
    """The house rules that a new campaign starts with. They turn on what would change an older one's numbers."""
    has_bonfires: ClassVar[bool] = False
    """Daylight is a danger on the road, so places and vehicles may have one."""
    highlights: ClassVar[tuple[str, ...]] = ("turn_began",)
    """The events without dice that are worth telling an outside channel."""
    story: ClassVar[frozenset[str]] = STORY
    """The events that belong in the main channel and the replay."""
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

    def set_up_opening(self, play: AnyPlay) -> None:
        """The demo as it is before its fight has begun."""
        self.set_up_demo(play)

    def demo_pages(self) -> list[dict[str, Any]]:
        pages: list[dict[str, Any]] = packaged(f"rules.games.{self.id}", "content/journal.toml")["pages"]
        return pages

    def demo_scene(self) -> dict[str, Any]:
        """With the page of the GM's `notes` for it."""
        return packaged(f"rules.games.{self.id}", "content/scene.toml")

    def demo_route(self) -> dict[str, Any] | None:
        """An expedition that leads to that scene."""
        return None

    def palette(self, character: C, ruleset: R, language: Language) -> list[PaletteLine]:
        """The character's own rolls, as they are typed in chat."""
        return []

    def prompt(self, character: C, ruleset: R | None = None) -> View | None:
        """Something that the character's player is asked to do, fight or no fight."""
        return None

    def chance(self, character: C) -> Chance | None:
        """Something that has come the character's way, which their player may take or let go."""
        return None
