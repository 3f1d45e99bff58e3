"""Defines what a game must say for its sheets to be exported and imported."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple

from rules.core.figures import Meter
from rules.core.play import C, R
from rules.core.text import Language, Name, Text

SheetData = dict[str, Any]
"""This is a sheet as JSON."""
Patch = dict[str, Any]
"""This is a JSON merge patch of a sheet: objects merge key by key, and None removes a key."""


@dataclass(frozen=True)
class Slot:
    """A slot is one labelled value in a file. Its id is its dotted path in the sheet, or the name of a gauge."""

    id: str
    name: Name
    aliases: tuple[Name, ...] = ()
    kind: Literal["number", "choice", "gauge", "rows", "text"] = "number"
    default: int | None = None
    """An import starts from this value, if the sheet has no default of its own."""
    blank: int = 0
    """This is what the sheet means when it holds no value."""
    is_main_stat: bool = False
    """A main stat is one that every character has. An import warns if the file lacks it."""
    sparse: bool = False
    """A zero is not stored."""
    options: Mapping[str, Name] = field(default_factory=dict)
    """These are the names of a choice's options, by their keys."""
    by_field: bool = False
    """The slot is a skill that can be taken for one field, as in `手藝-木工`."""
    coded: bool = True
    """The last part of the id, such as the `PHY` of `stats.PHY`, is also a label for the slot."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "gauge")


@dataclass(frozen=True)
class Macro:
    """A macro is a named roll, written for the dice bots of other tools."""

    name: str
    bcdice: str
    """This is empty if BCDice cannot roll it."""
    hktrpg: str | None = None
    note: str | None = None
    """This is written after the BCDice command, if the name alone would not say how to read the result."""


@dataclass(frozen=True)
class Assumption:
    """An assumption is something that a file leaves unsaid, and that an import takes for granted."""

    patch: Patch
    warning: Text


class FieldSkill(NamedTuple):
    """This is a skill that is taken for one field, such as Crafts for joinery."""

    skill: Name
    field: Name
    level: int


class ImportExport(ABC, Generic[C, R]):
    """Each game has a subclass of this, which says how its sheet maps to labels and values."""

    gauge_fields: Mapping[str, str] = {}
    """This names the field of the sheet that each gauge's value is worked out from."""

    @abstractmethod
    def slots(self, ruleset: R) -> list[Slot]:
        """Returns the game's own values, in the order in which they are exported."""

    def bonuses(self, character: C) -> dict[str, int]:
        """Returns what the sheet's own rows add to its slots. An export adds this, and an import takes it off again."""
        return {}

    def gauges(self, character: C, ruleset: R) -> dict[str, Meter]:
        """Returns the value and maximum of each gauge that the character has, by slot id."""
        return {}

    # These are used by exports.

    @abstractmethod
    def palette(self, character: C, ruleset: R, language: Language) -> list[Macro]:
        """Returns the character's usual rolls, for the chat palette of another tool."""

    def derived(self, character: C, ruleset: R) -> list[tuple[Name, int]]:
        """Returns the values that the palette's `{labels}` need besides the slots."""
        return []

    def initiative(self, character: C, ruleset: R) -> int:
        return 0

    def always_exported(self, character: C) -> SheetData:
        """Returns the fields to export even at their defaults, so that an import assumes nothing else."""
        return {}

    def field_skills(self, character: C, ruleset: R) -> list[FieldSkill]:
        return []

    # These are used by imports.

    def expand(self, slot_id: str, text: str) -> dict[str, str]:
        """Returns a cell's text by slot id. In a notation of the game's own, one cell may fill several slots."""
        return {slot_id: text}

    def assumption(self, character: C, slots_in_file: Collection[str]) -> Assumption | None:
        """Returns what to assume about a sheet that is being read, if anything."""
        return None

    def gauge_order(self, gauge: str, ruleset: R) -> int:
        """Returns a number that is higher for a gauge than for any other whose maximum its own follows from."""
        return 0

    def starts_full(self, gauge: str) -> bool:
        """Tells whether a gauge is full when all is well. If so, a lone number above its maximum is a new maximum."""
        return False

    def maximum_patch(self, gauge: str, maximum: int) -> Patch:
        """Returns the patch that overrides a gauge's maximum. A game that has gauges must supply this."""
        raise NotImplementedError

    def value_patch(self, gauge: str, meter: Meter, value: int) -> Patch:
        """Returns the patch that takes a gauge from `meter` to `value`. A game that has gauges must supply this."""
        raise NotImplementedError

    def field_skill_patch(self, sheet: SheetData, slot_id: str, field_name: str, level: int) -> Patch:
        """Returns the patch that gives a skill a level in one field. A game with `by_field` slots must supply this."""
        raise NotImplementedError

    def remarks_patch(self, sheet: SheetData, slot_id: str, remarks: list[str]) -> Patch | None:
        """Returns the patch for the names in brackets after a number, or None if they mean nothing there."""
        return None
