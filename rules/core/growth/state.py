"""Abilities, and the sheets that have them."""

from typing import Annotated, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Row, Sheet
from rules.core.base import Count, Level, Line, Prose
from rules.core.effects import EffectBody
from rules.core.text import Text

LONGEST_TEXT = 2000


class Ability(Row):
    text: Annotated[Prose, Field(max_length=LONGEST_TEXT)] | Text = ""
    uses: Count | None = Field(None, description="Null has no limit.")
    times_used: Level = 0
    renews_at_dawn: bool = True
    rolls: Line = Field("", description="As it is typed in chat: dice, or `/check` and its wording.")
    effect: EffectBody | None = None

    @property
    def uses_left(self) -> int | None:
        return None if self.uses is None else max(0, self.uses - self.times_used)


class AbleSheet(Sheet):
    abilities: tuple[Ability, ...] = Field((), max_length=MOST_ROWS)

    def at_dawn(self) -> Self:
        renewed = (each.but(times_used=0) if each.renews_at_dawn else each for each in self.abilities)
        return self.but(abilities=tuple(renewed))
