"""An Arcana character as it is stored."""

from pydantic import Field

from rules.characters import MOST_ROWS, Character, Item, Row
from rules.core.base import Amount, Key, Level, Score
from rules.core.calls import Called
from rules.core.growth.state import SheetWithAbilities


class FieldSkill(Row):
    """A skill that is taken for one field, which is the row's name."""

    skill: Key
    level: Level = 1


class ArcanaSheet(SheetWithAbilities):
    race: Key | None = None
    category: Key | None = Field(None, description="The class.")
    tendency: Key | None = None
    traits: dict[Key, Level] = Field({}, max_length=MOST_ROWS, description="Choosing an origin fills these in.")
    skills: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    strain: Amount = 0
    fields: tuple[FieldSkill, ...] = Field((), max_length=MOST_ROWS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ROWS)


class CalledTest(Called):
    skill: Key
    values: tuple[Score, ...]
    """The GM's, which the player learns only by answering."""


class ArcanaCharacter(Character):
    sheet: ArcanaSheet
    called: CalledTest | None = None
    called_later: tuple[CalledTest, ...] = ()
