"""A character in the making. It is kept between visits, but is no game state: it has no place in undo."""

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
    id: str
    name: Name


class Named(Protocol):
    @property
    def name(self) -> Name: ...


def options(library: Mapping[str, Named]) -> tuple[Option, ...]:
    return tuple(Option(id=key, name=each.name) for key, each in library.items())


class Draft(Frozen, ABC):
    rolled_fields: ClassVar[frozenset[str]] = frozenset()
    """What only the dice may fill in."""

    name: Label | None = None
    npc: bool = False

    def edited(self, patch: dict[str, Any], ruleset: Any) -> Self:
        for field in self.rolled_fields & patch.keys():
            raise InvalidError("rolled_field", field=field)
        return self.model_validate(merged(self.model_dump(), patch))

    def rolled(self, play: AnyPlay) -> Self:
        raise InvalidError("nothing_to_roll")

    @abstractmethod
    def page(self, ruleset: Any) -> View:
        """The choices left and the derived values so far."""

    @abstractmethod
    def finished(self, ruleset: Any) -> Sheet:
        """The sheet, or a refusal that names what is missing."""


class DraftRoll(Frozen):
    faces: Faces | None = Field(None, description="Real dice, in the order the draft lists them.")
