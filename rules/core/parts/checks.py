"""The part for checks: the rolls that a player makes from chat, or that the GM calls for."""

from collections.abc import Mapping
from typing import Any, Generic

from pydantic import ValidationError

from rules.core.base import View
from rules.core.calls import Called, Wording, read_wording
from rules.core.figures import Chance, PaletteLine
from rules.core.play import AnyPlay, C, R
from rules.core.text import Language, Name
from rules.errors import InvalidError


class CheckRules(Generic[C, R]):
    """This part names a game's checks and rolls them. By default a game has none, and players roll plain dice."""

    def kinds(self, ruleset: R) -> Mapping[str, Name]:
        """Returns the checks that an effect's `modifiers` may name, by id."""
        return {}

    def names(self, ruleset: R, character: C | None) -> Mapping[str, Name]:
        """Returns the names by which a note or a line of chat can ask for a check, by id."""
        return self.kinds(ruleset)

    def from_wording(self, wording: Wording, ruleset: R) -> Called | None:
        """Returns the check that some names and numbers stand for, or None if they make no check in this game."""
        return None

    def read(self, text: str, ruleset: R, character: C | None = None) -> Called | None:
        """Returns the check in a text such as "Instinct 5", or None if it names none or a number is out of range."""
        try:
            wording = read_wording(text, self.names(ruleset, character))
            return self.from_wording(wording, ruleset)
        except ValidationError:
            return None

    def roll(self, play: AnyPlay, character_id: str, called: Any) -> None:
        """Rolls a check, which is of the game's own subclass of `Called`. A game of cards leaves this refusal."""
        raise InvalidError("checks_take_cards")

    def palette(self, character: C, ruleset: R, language: Language) -> list[PaletteLine]:
        """Returns the character's own rolls, as they are typed in chat."""
        return []

    def prompt(self, character: C, ruleset: R) -> View | None:
        """Returns the check that the character's player has been asked to make, in a fight or outside one."""
        return None

    def chance(self, character: C) -> Chance | None:
        """Returns a roll that has been offered to the character, which their player may take or let go."""
        return None
