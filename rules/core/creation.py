"""Drafts, which are characters that are still being created.

A draft is saved between visits. It is not part of the game's state, so undo does not touch it.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol, Self, TypeVar

from pydantic import Field

from rules.characters import Sheet
from rules.core.base import Frozen, Key, Label, View, merged
from rules.core.commands.base import Faces
from rules.core.figures import Value
from rules.core.play import AnyPlay
from rules.core.text import Language, Name, Text, Words, fill, packaged, say
from rules.dice.source import Dice
from rules.errors import InvalidError

Item = TypeVar("Item")

CREATION_WORDS = Words.model_validate(packaged("rules.core", "creation.toml"))
LAST_STEP = "finish"
"""Every game's creation ends with this step, in which the player looks the character over and names them."""


class Option(View):
    """One choice in a list that a player picks from."""

    id: str
    name: Name


class Named(Protocol):
    """Anything that has a name."""

    @property
    def name(self) -> Name: ...


def options(library: Mapping[str, Named]) -> tuple[Option, ...]:
    """Returns an option for each entry of one of the ruleset's libraries."""
    return tuple(Option(id=key, name=entry.name) for key, entry in library.items())


class CreationStep(View):
    """One screen of creation."""

    id: str
    name: Text
    done: bool
    status: Text | None = Field(None, description="This says what is left to do in the step, such as points to spend.")
    warns: bool = Field(False, description="The status tells of a limit that has been passed.")


class ValueChange(View):
    """What a choice would do to one of the character's numbers."""

    name: Name
    by: int
    to: int


class ExplainedOption(Option):
    """A choice, with its own numbers in `facts` and what it would do to the character in `changes`."""

    facts: tuple[Name, ...] = ()
    changes: tuple[ValueChange, ...] = ()


def value_changes(before: Sequence[Value], after: Sequence[Value]) -> tuple[ValueChange, ...]:
    """Returns a change for each value that is in both lists with different numbers."""
    old_numbers = {value.id: value.value for value in before}
    changes = []
    for value in after:
        difference = value.value - old_numbers.get(value.id, value.value)
        if difference:
            changes.append(ValueChange(name=value.name, by=difference, to=value.value))
    return tuple(changes)


def dot_levels(lowest: int, highest: int, current: int) -> tuple[int, ...]:
    """Returns the levels that a row of dots offers. The current level is always one of them."""
    levels = {*range(lowest, highest + 1), current}
    return tuple(sorted(levels))


def pick_one(items: Sequence[Item], dice: Dice) -> Item:
    """Returns one of the items at random. There must be at least one."""
    return items[dice.face(len(items)) - 1]


def pick_light_armour(protection_by_key: Mapping[str, int], dice: Dice) -> str | None:
    """Returns the key of an armour from the lighter half of a library, or None if the library is empty."""
    if not protection_by_key:
        return None
    lightest_first = sorted(protection_by_key, key=lambda key: protection_by_key[key])
    half = (len(lightest_first) + 1) // 2
    return pick_one(lightest_first[:half], dice)


class Names(Frozen):
    """The parts from which a game makes up a character's name, and the pattern that joins them."""

    pattern: Text
    given: tuple[Text, ...]
    family: tuple[Text, ...]

    def make_up(self, dice: Dice, language: Language) -> str:
        parts = {"given": pick_one(self.given, dice), "family": pick_one(self.family, dice)}
        return fill(self.pattern, parts, language)


class CreationContent(Frozen):
    """The contents of a game's `creation.toml`."""

    terms: dict[str, Text]
    names: Names


class Draft(Frozen, ABC):
    """The choices that a player has made so far for a new character. Each game adds its own fields."""

    rolled_fields: ClassVar[frozenset[str]] = frozenset()
    """The names of the fields that only the dice may fill in."""
    names: ClassVar[Names | None] = None
    """A suggested character's name is made from these."""

    name: Label | None = None
    npc: bool = False
    step: Key | None = Field(None, description="The creation page opens at this step.")

    def edited(self, patch: dict[str, Any], ruleset: Any) -> Self:
        """Returns the draft with a JSON merge patch applied. Raises `InvalidError` if that sets a rolled field.

        The ruleset is there for the games that override this.
        """
        for field in self.rolled_fields:
            if field in patch:
                raise InvalidError("rolled_field", field=field)
        return self.model_validate(merged(self.model_dump(), patch))

    def rolled(self, play: AnyPlay) -> Self:
        """Returns the draft with its rolled fields filled in. Raises `InvalidError` if the game has none."""
        raise InvalidError("nothing_to_roll")

    def filled_in(self, play: AnyPlay, language: Language) -> Self:
        """Returns the draft with a sensible answer to each of the game's choices that the player has not made."""
        return self

    def suggested(self, play: AnyPlay, language: Language) -> Self:
        """Returns the draft ready to finish, with a name in this language. The player's own choices are kept.

        Raises a `RuleError` if the house rules lead to no legal character.
        """
        draft = self.filled_in(play, language)
        draft.finished(play.ruleset)  # This raises the error.
        name = self.name
        if name is None and self.names:
            name = self.names.make_up(play.dice, language)
        if name is None:
            name = say(CREATION_WORDS["newcomer"], language)
        return draft.but(name=name, step=LAST_STEP)

    def game_steps(self, ruleset: Any) -> list[CreationStep]:
        """Returns the steps in which the player makes the game's own choices."""
        return []

    def steps(self, ruleset: Any) -> list[CreationStep]:
        """Returns every step of creation, in order."""
        last = CreationStep(id=LAST_STEP, name=CREATION_WORDS["finish"], done=self.name is not None)
        return [*self.game_steps(ruleset), last]

    @abstractmethod
    def page(self, ruleset: Any) -> View:
        """Returns what the creation page shows: the choices that are left, and the values derived so far."""

    @abstractmethod
    def finished(self, ruleset: Any) -> Sheet:
        """Returns the new character's sheet. Raises a `RuleError` that names whatever is still missing."""


class DraftRoll(Frozen):
    """A request to roll the dice for a draft."""

    faces: Faces | None = Field(None, description="The faces of real dice, in the order in which the draft lists them.")


class DraftSuggestion(Frozen):
    """A request to have the rest of a draft's choices made."""

    start_over: bool = Field(False, description="The choices made so far are thrown away first.")
