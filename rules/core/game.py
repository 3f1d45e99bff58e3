"""A game, as the rest of the program sees it."""

from typing import Any, ClassVar, Generic, cast

from rules.core.base import View, merged
from rules.core.commands.base import Command
from rules.core.creation import Draft
from rules.core.import_export.slots import ImportExport
from rules.core.looks import CREATURE, STRANGERS
from rules.core.parts.cards import CardTable
from rules.core.parts.catalogue import Catalogue
from rules.core.parts.checks import CheckRules
from rules.core.parts.comparison import Comparison
from rules.core.parts.creation import NameOnlyDraft
from rules.core.parts.effects import EffectRules
from rules.core.parts.films import Films
from rules.core.parts.import_export import PlainImportExport
from rules.core.parts.log import LogRules
from rules.core.parts.reference import Reference
from rules.core.parts.sheet import SheetRules
from rules.core.parts.travel import TravelRules
from rules.core.parts.turns import Tracker
from rules.core.play import C, R
from rules.core.ruleset import Ruleset
from rules.core.stage.state import Backdrop
from rules.core.text import Name, Text, Words


class Game(Generic[C, R]):
    """A game names its parts, and the parts do the work. `C` is its type of character, and `R` its type of ruleset."""

    # Every game has these four.
    id: ClassVar[str]
    words: ClassVar[Words]
    character_type: type[C]
    sheet: SheetRules[C, R]

    # These have defaults, which do little or nothing.
    commands: ClassVar[tuple[type[Command], ...]] = ()
    """These are the game's own commands. The registry adds the ones that all games have."""
    opening_rules: ClassVar[dict[str, Any]] = {}
    """A new campaign starts with these house rules. They turn on what would change an older campaign's numbers."""
    backdrop: ClassVar[Backdrop] = "wilds"
    """This picture stands for the game, and for any of its campaigns that shows no picture of its own."""
    draft_type: ClassVar[type[Draft]] = NameOnlyDraft
    checks: CheckRules[C, R] = CheckRules()
    effects: EffectRules[R] = EffectRules()
    import_export: ImportExport[C, R] = PlainImportExport()
    log: LogRules = LogRules()
    travel: TravelRules = TravelRules()
    reference: Reference[R] = Reference()

    # A game that leaves one of these out does not have the feature. The table page shows a tracker or a card table.
    tracker: Tracker | None = None
    card_table: CardTable | None = None
    catalogue: Catalogue | None = None
    films: Films | None = None
    comparison: Comparison[R] | None = None
    evening: ClassVar[str | None] = None
    """The folder `evening` of this package is the adventure that the home page offers as the game's demo."""

    @property
    def name(self) -> Text:
        return self.words["game"]

    @property
    def about(self) -> Text:
        """Returns the sentence that introduces the game on the home page."""
        return self.words["game_about"]

    @property
    def starter_ruleset(self) -> R:
        """Returns the rules and the content that the game ships with. By default, its libraries are empty."""
        return cast(R, Ruleset())

    def ruleset(self, house_rules: dict[str, Any]) -> R:
        """Returns the starter ruleset with a campaign's house rules, which are a JSON merge patch, applied to it."""
        starter = self.starter_ruleset
        if not house_rules:
            return starter
        patched = merged(starter.model_dump(), house_rules)
        return starter.model_validate(patched)

    def drawings(self, with_foes: bool) -> dict[str, Name]:
        """Returns the names of the drawn portraits that can be chosen, by key. The foes' are offered to the GM."""
        names = self.sheet.drawings(self.starter_ruleset)
        for key in (*STRANGERS, CREATURE):
            names[key] = self.words.label(f"drawing_{key}")
        if with_foes:
            for foe in self.starter_ruleset.foes.values():
                if foe.drawing:
                    names[foe.drawing] = foe.name
        return names

    def derive(self, character: C, ruleset: R) -> View:
        """Returns every value that follows from a character's sheet, as plain numbers."""
        return self.sheet.derive(character, ruleset)
