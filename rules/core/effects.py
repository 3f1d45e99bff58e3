"""Effects sit beside a sheet and are added in on every read; they are never written into a base score."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.core.base import MILLION, Count, Frozen, Key, Score, Typed, View
from rules.core.mentions import CharacterId
from rules.core.text import Name

MOST_EFFECTS = 100


class Term(View):
    """One labelled part of a total, so that every total can explain itself."""

    label: Name
    value: int


def total(terms: Iterable[Term]) -> int:
    return sum(term.value for term in terms)


class Until(Frozen):
    """What is left of a duration. Exactly one kind is set."""

    round_end: Count | None = None
    slot: CharacterId | None = Field(None, description="Ends when this character's place is reached `count` times.")
    count: Count = 1
    wrap_up: bool = False
    minutes: Annotated[int, Field(ge=1, le=MILLION), Typed] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.round_end, self.slot, self.wrap_up or None, self.minutes)) != 1:
            raise PydanticCustomError("one_duration", "exactly one duration")
        return self


class EffectBody(Frozen):
    """What an effect does, whether in the library, in a command or on a character. Games add fields."""

    name: Name
    adjust: dict[Key, Score] = Field({}, description="Changes a value and all that is derived from it.")
    modifiers: dict[Key, Score] = Field({}, description="Applies to the named check only.")
    until: Until | None = None
    public: bool = Field(False, description="Its name shows even to those who may not read the sheet.")


class Effect(EffectBody):
    id: Key


def adjustment(effects: Iterable[EffectBody], name: str) -> int:
    return sum(effect.adjust.get(name, 0) for effect in effects)


def adjustments(effects: Iterable[EffectBody], name: str) -> list[Term]:
    return [Term(label=effect.name, value=effect.adjust[name]) for effect in effects if effect.adjust.get(name)]


def modifiers(effects: Iterable[EffectBody], check: str) -> list[Term]:
    return [Term(label=effect.name, value=effect.modifiers[check]) for effect in effects if effect.modifiers.get(check)]
