"""An Arcana character as it is stored."""

from typing import Self

from pydantic import Field

from rules.characters import MOST_ROWS, Character, Item, Row
from rules.core.base import Amount, Key, Level, Score
from rules.core.calls import Called
from rules.core.growth.state import SheetWithAbilities

DRAWN_RACES = ("changeling", "beastkin", "automaton")


class FieldSkill(Row):
    """This is a skill that is taken for one field, such as Academics for History. The row's name is the field."""

    skill: Key
    level: Level = 1


class ArcanaSheet(SheetWithAbilities):
    """The sheet holds what was entered for a character. Their cards are kept with the card table."""

    race: Key | None = None
    category: Key | None = Field(None, description="This is the character's class.")
    tendency: Key | None = None
    traits: dict[Key, Level] = Field(
        {}, max_length=MOST_ROWS, description="Choosing a race, a class or a tendency fills these in."
    )
    skills: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    strain: Amount = 0
    fields: tuple[FieldSkill, ...] = Field((), max_length=MOST_ROWS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ROWS)

    def unhurt(self) -> Self:
        """Returns the sheet with no strain."""
        return self.but(strain=0)

    def suited_drawing(self) -> str | None:
        """Returns the race if it shows at a glance, and otherwise the class. A drawing has the same key as either."""
        if self.race in DRAWN_RACES:
            return self.race
        return self.category


class CalledTest(Called):
    """The GM has called for this check, and the player has yet to answer it with cards."""

    skill: Key
    values: tuple[Score, ...]
    """The check is played against these values. The player learns them only by answering."""


class ArcanaCharacter(Character):
    """An Arcana character has a sheet, and the checks that are waiting for their answer."""

    sheet: ArcanaSheet
    called: CalledTest | None = None
    called_later: tuple[CalledTest, ...] = ()
