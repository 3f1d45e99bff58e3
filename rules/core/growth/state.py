"""Abilities, and the sheets that have them."""

from typing import Annotated, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Sheet
from rules.core.base import Count, Level, Line, Prose
from rules.core.effects import EffectBody
from rules.core.text import Text
from rules.core.updates.state import LibraryRow

LONGEST_TEXT = 2000


class Ability(LibraryRow):
    """Something special that a character can do. It may have a limited number of uses, a roll and an effect."""

    personal = LibraryRow.personal | {"times_used"}

    text: Annotated[Prose, Field(max_length=LONGEST_TEXT)] | Text = ""
    uses: Count | None = Field(None, description="How many times it can be used. Null means that there is no limit.")
    times_used: Level = 0
    renews_at_dawn: bool = True
    rolls: Line = Field("", description="Its roll, as it would be typed in chat: a dice expression or a `/check`.")
    effect: EffectBody | None = None

    @property
    def uses_left(self) -> int | None:
        """How many more times it can be used. None means that there is no limit."""
        if self.uses is None:
            return None
        return max(0, self.uses - self.times_used)


class SheetWithAbilities(Sheet):
    """The base of the sheet of each game whose characters have abilities."""

    abilities: tuple[Ability, ...] = Field((), max_length=MOST_ROWS)

    def at_dawn(self) -> Self:
        """Returns the sheet with all uses given back to the abilities that renew at dawn."""
        abilities = []
        for ability in self.abilities:
            if ability.renews_at_dawn:
                ability = ability.but(times_used=0)
            abilities.append(ability)
        return self.but(abilities=tuple(abilities))
