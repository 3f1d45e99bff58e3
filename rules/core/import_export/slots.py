"""What a game says about how its sheets are written out and read in."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal

from rules.core.figures import Meter
from rules.core.play import C, R
from rules.core.text import Language, Name, Text


@dataclass(frozen=True)
class Slot:
    """One labelled value. Its id is its dotted path in the sheet, or the name of a gauge."""

    id: str
    name: Name
    aliases: tuple[Name, ...] = ()
    kind: Literal["number", "choice", "gauge", "rows", "text"] = "number"
    default: int | None = None
    blank: int = 0
    """What the sheet means when it holds no value."""
    expected: bool = False
    """An import that lacks it says so."""
    sparse: bool = False
    """A zero is not stored."""
    options: Mapping[str, Name] = field(default_factory=dict)
    by_field: bool = False
    """A skill that can be taken for one field, as in `手藝-木工`."""
    coded: bool = True
    """The last part of its id names it too."""


@dataclass(frozen=True)
class Macro:
    """A roll for another tool's dice bot."""

    name: str
    bcdice: str
    """Empty if BCDice cannot roll it."""
    hktrpg: str | None = None
    note: str | None = None
    """Written after the BCDice command, if the name alone would not say how to read it."""


@dataclass(frozen=True)
class Assumption:
    """Something that a file leaves unsaid, and that an import takes for granted."""

    patch: dict[str, Any]
    warning: Text


class ImportExport(ABC, Generic[C, R]):
    gauge_fields: Mapping[str, str] = {}
    """The field of the sheet that each gauge carries."""

    @abstractmethod
    def slots(self, ruleset: R) -> list[Slot]: ...

    @abstractmethod
    def palette(self, character: C, ruleset: R, language: Language) -> list[Macro]: ...

    def derived(self, character: C, ruleset: R) -> list[tuple[Name, int]]:
        """What the palette's `{labels}` need besides the slots."""
        return []

    def given(self, character: C) -> dict[str, int]:
        """What the sheet's own rows add to its slots. The totals are written out, and this is taken off them again."""
        return {}

    def assumption(self, character: C, given: Collection[str]) -> Assumption | None:
        """Returns what to assume of a sheet that is being read. `given` are the ids of the slots that its file has."""
        return None

    def stated(self, character: C) -> dict[str, Any]:
        """Returns the fields to write out even at their defaults, so that an import assumes nothing else."""
        return {}

    def initiative(self, character: C) -> int:
        return 0

    def gauges(self, character: C, ruleset: R) -> dict[str, Meter]:
        return {}

    def fills(self, gauge: str) -> bool:
        """Whether it is full when all is well, so that a lone number above the maximum must be a new maximum."""
        return False

    def with_maximum(self, gauge: str, most: int) -> dict[str, Any]:
        """A patch of the sheet."""
        raise NotImplementedError

    def with_current(self, gauge: str, now: Meter, current: int) -> dict[str, Any]:
        raise NotImplementedError

    def expand(self, slot: str, text: str) -> dict[str, str]:
        """For a notation of the game's own, which stands for several slots."""
        return {slot: text}

    def field_skills(self, character: C, ruleset: R) -> list[tuple[Name, Name, int]]:
        """Each skill that is taken for one field: the skill's name, the field and the level."""
        return []

    def with_field(self, sheet: dict[str, Any], slot: str, name: str, level: int) -> dict[str, Any]:
        """A patch that gives a `by_field` slot a level in the field of this name."""
        raise NotImplementedError

    def with_remarks(self, sheet: dict[str, Any], slot: str, remarks: list[str]) -> dict[str, Any] | None:
        """A patch for the names in brackets after a number, or None if they mean nothing there."""
        return None
