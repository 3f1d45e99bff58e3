"""A campaign's content and house rules. Each game extends this with its own."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

from pydantic import Field

from rules.board.state import BoardRules
from rules.characters import Sheet
from rules.core.base import Amount, Change, Frozen, Key
from rules.core.effects import EffectBody
from rules.core.text import Name
from rules.core.time.clock import Daylight
from rules.errors import InvalidError

T = TypeVar("T")


class Foe(Frozen):
    name: Name
    about: Name | None = None
    sheet: Sheet


class OwnValue(Frozen):
    """A gauge or a field that every sheet of a campaign has, besides the game's."""

    name: Name
    shown_as: Literal["own_gauge", "own_number", "own_text"] = "own_gauge"
    starts_at: Change = 0
    up_to: Amount = Field(10, description="Of a gauge.")


UNLISTED = frozenset({"id", "money", "own_numbers", "own_texts", "times_used", "Until.slot", "Until.count"})


class Ruleset(Frozen):
    unlisted: ClassVar[frozenset[str]] = UNLISTED
    """The fields, as `name` or `Model.name`, that the house-rule editor leaves out."""
    named_in_chat: ClassVar[tuple[str, ...]] = ("own_values",)
    """The libraries whose entries a roll or a line of chat calls by name, so that no two may share one."""

    effects: Mapping[Key, EffectBody] = {}
    foes: Mapping[Key, Foe] = {}
    own_values: Mapping[Key, OwnValue] = Field({}, max_length=50)
    daylight: Daylight = Daylight()
    board: BoardRules = BoardRules()
    allies_swap_freely: bool = False
    """Allies may trade places whenever no foe comes between them, not only when tied."""

    @classmethod
    def libraries(cls) -> list[str]:
        """Returns the names of the fields that hold entries by key, and that a GM can add to."""
        names = []
        for name, field in cls.model_fields.items():
            if name in cls.unlisted or get_origin(field.annotation) not in (dict, Mapping):
                continue
            entry_type = get_args(field.annotation)[1]
            if isinstance(entry_type, type) and issubclass(entry_type, Frozen):
                names.append(name)
        return names

    def following(self, old: Self) -> Self:
        """These rules as they take over from others, keeping whatever sheets still need of those."""
        return self

    def references(self) -> dict[str, Mapping[str, Name]]:
        """For each field that names other content by its key, the keys that it may hold."""
        return {}

    def new_entry(self, section: str) -> dict[str, Any] | None:
        """What the editor fills in for a new entry, beyond the fields' own defaults."""
        return None

    def choices(self) -> dict[str, Any]:
        """What any player's dialogs may offer."""
        return {field: value for field, value in self if field != "foes"}

    def library(self, name: str) -> Mapping[str, Any]:
        """The templates for one of a sheet's lists, which go by the same name here."""
        templates: Mapping[str, Any] = getattr(self, name, {})
        return templates


def pick(content: Mapping[str, T], key: str, field: str) -> T:
    if key not in content:
        raise InvalidError("unknown_choice", field=field, given=key[:80], choices=", ".join(content))
    return content[key]
