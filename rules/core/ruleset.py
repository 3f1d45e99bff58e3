"""The ruleset, which holds a campaign's content and its optional rules.

Each game subclasses `Ruleset` and ships a starting one. A campaign's house rules are a patch on that.
A *library* is a field of the ruleset that holds entries by key, such as its effects or its foes.
"""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

from pydantic import Field

from rules.board.state import BoardRules
from rules.characters import DarkSight, Sheet, TokenSize
from rules.core.base import LONGEST_LABEL, Amount, Change, Frozen, Key
from rules.core.effects import EffectBody
from rules.core.text import Name
from rules.core.time.clock import Daylight
from rules.errors import InvalidError

T = TypeVar("T")


class Foe(Frozen):
    """A ready-made opponent in the library, which the GM can add to a fight."""

    name: Name
    about: Name | None = None
    sheet: Sheet
    token_size: TokenSize = Field(1, description="On a map, its token covers this many cells a side.")
    dark_sight: DarkSight = Field(0, description="Where darkness hides, it sees this many metres without light.")
    drawing: Key | None = Field(None, description="Its copies wear this drawn portrait, whatever they are named.")
    portrait: Key | None = Field(None, description="This is the id of the picture that was uploaded for it.")


class OwnValue(Frozen):
    """A gauge, a number or a text that a campaign adds to each of its sheets, besides those of the game."""

    name: Name
    shown_as: Literal["own_gauge", "own_number", "own_text"] = "own_gauge"
    starts_at: Change = 0
    up_to: Amount = Field(10, description="The highest value of a gauge. A number or a text ignores it.")


PICTURE_FIELDS = frozenset({"Foe.drawing", "Foe.portrait"})
"""A foe's picture has a dialog of its own."""
UNLISTED = PICTURE_FIELDS | {"id", "money", "own_numbers", "own_texts", "times_used", "Until.slot", "Until.count"}
"""The fields that the house-rule editor leaves out in every game."""


class Ruleset(Frozen):
    """The libraries and options that every game has."""

    unlisted: ClassVar[frozenset[str]] = UNLISTED
    """The fields that the house-rule editor leaves out. Each is written as `name` or as `Model.name`."""
    named_in_chat: ClassVar[tuple[str, ...]] = ("own_values",)
    """The libraries whose entries a roll or a chat line refers to by name. No two such entries may share a name."""

    effects: Mapping[Key, EffectBody] = {}
    foes: Mapping[Key, Foe] = {}
    own_values: Mapping[Key, OwnValue] = Field({}, max_length=50)
    daylight: Daylight = Daylight()
    board: BoardRules = BoardRules()
    allies_swap_freely: bool = False
    """Allies may trade places in the turn order whenever no foe comes between them, and not only when they are tied."""

    @classmethod
    def libraries(cls) -> list[str]:
        """Returns the names of the fields that hold entries by key, and that a GM can add to."""
        names = []
        for name, field in cls.model_fields.items():
            is_mapping = get_origin(field.annotation) in (dict, Mapping)
            if not is_mapping or name in cls.unlisted:
                continue
            _key_type, entry_type = get_args(field.annotation)
            if isinstance(entry_type, type) and issubclass(entry_type, Frozen):
                names.append(name)
        return names

    def following(self, old: Self) -> Self:
        """Returns the ruleset to save when this one replaces `old`.

        A game overrides this to carry over whatever existing sheets still need from the old ruleset.
        """
        return self

    def references(self) -> dict[str, Mapping[str, Name]]:
        """Describes the fields that hold the key of some other content. A game that has such fields overrides this.

        The result maps each field's name to the keys that it may hold, and each of those keys to a name to show.
        """
        return {}

    def new_entry(self, section: str) -> dict[str, Any] | None:
        """Returns the values that the editor fills in for a new entry in a library, or None for the plain defaults."""
        return None

    def images(self) -> set[str]:
        """Returns the ids of the pictures that were uploaded for the library's foes."""
        return {foe.portrait for foe in self.foes.values() if foe.portrait}

    def choices(self) -> dict[str, Any]:
        """Returns the fields that any player's dialogs may offer choices from. The foes are the GM's secret."""
        fields = dict(self)
        del fields["foes"]
        return fields

    def library(self, name: str) -> Mapping[str, Any]:
        """Returns the library with this name, or an empty one if the game has none.

        The templates for a list on the sheet, such as `weapons`, are in the library of the same name.
        """
        entries: Mapping[str, Any] = getattr(self, name, {})
        return entries


def pick(content: Mapping[str, T], key: str, field: str) -> T:
    """Returns the entry with a key that a user gave in `field`.

    Raises `InvalidError`, with the list of valid keys, if there is no such entry.
    """
    if key not in content:
        raise InvalidError("unknown_choice", field=field, given=key[:LONGEST_LABEL], choices=", ".join(content))
    return content[key]
