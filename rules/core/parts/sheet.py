"""The one part that every game must have: what the numbers on a character's sheet mean."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic

from rules.characters import Character, Sheet
from rules.core.base import View
from rules.core.figures import Breakdown, Gauge, Health
from rules.core.play import AnyPlay, C, R
from rules.core.text import Name
from rules.errors import InvalidError, MissingError


class SheetRules(ABC, Generic[C, R]):
    """This part reads a sheet for the pages, the API and the dice. Only `health` has no default."""

    dialogs: ClassVar[tuple[str, ...]] = ()
    """These are the partials of the game's `dialogs.html` that are about one character."""
    group_dialogs: ClassVar[tuple[str, ...]] = ()
    """These are the partials of the game's `dialogs.html` that are about several characters."""

    @abstractmethod
    def health(self, character: C, ruleset: R) -> Health:
        """Returns a word for how the character is doing. It is all that players learn of a foe's health."""

    def can_walk(self, character: C, ruleset: R) -> bool:
        """Returns whether the character is well enough to walk about a map outside a fight."""
        return not self.health(character, ruleset).gone

    def gauges(self, character: C, ruleset: R) -> tuple[Gauge, ...]:
        """Returns the bars that are drawn beside the character's name, such as hit points."""
        return ()

    def derive(self, character: C, ruleset: R) -> View:
        """Returns every value that follows from the sheet, as plain numbers. The API gives these as `derived`."""
        return View()

    def explain(self, character: C, ruleset: R, value: str) -> Breakdown:
        """Returns the terms that add up to the derived value with this id."""
        raise MissingError

    def page(self, character: C, ruleset: R) -> View:
        """Returns what the game's `sheet.html` and `dialogs.html` get as `page`, besides the sheet itself."""
        return self.derive(character, ruleset)

    def subtitle(self, character: C, ruleset: R) -> Name | None:
        """Returns a few words to go under the character's name, such as a class."""
        return None

    def drawings(self, ruleset: R) -> dict[str, Name]:
        """Returns the names of the drawn portraits of the game's people, by key. `ruleset` is the game's own."""
        return {}

    def marks(self, character: C, readable: bool) -> list[Name]:
        """Returns the game's own conditions, which are shown beside the effects.

        `readable` says whether the viewer may read the whole sheet.
        """
        return []

    def labels(self, character: C, ruleset: R) -> list[tuple[Name, int]]:
        """Returns the names that `{braces}` can use in a dice expression, each with its value."""
        return []

    def change_gauge(self, play: AnyPlay, character_id: str, gauge_id: str, amount: int) -> None:
        """Moves a gauge as the game's own command would, for a line of chat such as `:HP-3`."""
        raise InvalidError("gauge_not_by_chat")

    def completed(self, character: C, ruleset: R) -> C:
        """Returns a character from a handwritten file, with what its sheet leaves to be worked out."""
        return character

    def starting_sheet(self, character: C, ruleset: R) -> Sheet:
        """Returns the sheet of a character who has just been made, with whatever such a character starts with."""
        return character.sheet

    def packed(self, character: C, ruleset: R) -> C:
        """Returns a character who is leaving for a file or a vault, with what its sheet needs of the house rules."""
        return character

    def reconcile(self, play: AnyPlay, before: Character | None, character_id: str) -> None:
        """Checks a character whose sheet or effects have just changed, and updates whatever depends on them.

        `before` is None for a new character.
        """
