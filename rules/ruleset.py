"""A campaign's content and house rules. Each game extends this with its own."""

from collections.abc import Mapping
from typing import Any, TypeVar

from rules.base import Frozen, Key
from rules.characters import Sheet
from rules.effects import EffectBody
from rules.errors import InvalidError
from rules.text import Name

T = TypeVar("T")


class Foe(Frozen):
    name: Name
    about: Name | None = None
    sheet: Sheet


class Ruleset(Frozen):
    effects: Mapping[Key, EffectBody] = {}
    foes: Mapping[Key, Foe] = {}
    allies_swap_freely: bool = False
    """Allies may trade places whenever no foe comes between them, not only when tied."""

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
