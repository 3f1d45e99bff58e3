"""Drafts, which are characters that are still being created.

A draft is saved between visits. It is not part of the game's state, so undo does not touch it.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, Self

from pydantic import Field

from rules.characters import Sheet
from rules.core.base import Frozen, Label, View, merged
from rules.core.commands.base import Faces
from rules.core.play import AnyPlay
from rules.core.text import Name
from rules.errors import InvalidError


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


class Draft(Frozen, ABC):
    """The choices that a player has made so far for a new character. Each game adds its own fields."""

    rolled_fields: ClassVar[frozenset[str]] = frozenset()
    """The names of the fields that only the dice may fill in."""

    name: Label | None = None
    npc: bool = False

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

    @abstractmethod
    def page(self, ruleset: Any) -> View:
        """Returns what the creation page shows: the choices that are left, and the values derived so far."""

    @abstractmethod
    def finished(self, ruleset: Any) -> Sheet:
        """Returns the new character's sheet. Raises a `RuleError` that names whatever is still missing."""


class DraftRoll(Frozen):
    """A request to roll the dice for a draft."""

    faces: Faces | None = Field(None, description="The faces of real dice, in the order in which the draft lists them.")
