"""Effects, which are temporary changes to a character, such as a blessing or a poison.

An effect is stored beside the sheet, and is added in whenever a value is read. It is never written into a score, so
ending it leaves nothing behind. `rules.core.time.effect_timing` adds effects, counts them down and ends them.
"""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.core.base import MILLION, Count, Frozen, Key, Score, Typed, View
from rules.core.mentions import CharacterId
from rules.core.text import Name

MOST_EFFECTS = 100
"""The most effects that one character may have."""


class Term(View):
    """One labelled part of a total. Totals are kept as terms so that a page can show how each one adds up."""

    label: Name
    value: int


def total(terms: Iterable[Term]) -> int:
    return sum(term.value for term in terms)


class Until(Frozen):
    """The time that an effect has left. Exactly one of `round_end`, `slot`, `wrap_up` and `minutes` is set."""

    round_end: Count | None = None
    """The effect ends when this many more rounds have ended."""
    slot: CharacterId | None = Field(
        None, description="The effect ends when this character's place in the turn order has come up `count` times."
    )
    count: Count = 1
    wrap_up: bool = False
    """The effect ends when the fight does."""
    minutes: Annotated[int, Field(ge=1, le=MILLION), Typed] | None = None
    """The effect ends when this many minutes have passed on the campaign's clock."""

    @model_validator(mode="after")
    def _check_one_kind_is_set(self) -> Self:
        are_set = [self.round_end is not None, self.slot is not None, self.wrap_up, self.minutes is not None]
        if are_set.count(True) != 1:
            raise PydanticCustomError("one_duration", "exactly one duration")
        return self


class EffectBody(Frozen):
    """What an effect does. The same fields describe it in the library, in a command and on a character.

    A game may add fields of its own.
    """

    name: Name
    adjust: dict[Key, Score] = Field(
        {}, description="Each number changes the named value, and everything that is derived from that value."
    )
    modifiers: dict[Key, Score] = Field({}, description="Each number applies to the named check only.")
    until: Until | None = None
    """An effect with no duration lasts until someone removes it."""
    public: bool = Field(False, description="The effect's name is shown even to those who may not read the sheet.")


class Effect(EffectBody):
    """An effect that is on a character."""

    id: Key


def adjustment(effects: Iterable[EffectBody], name: str) -> int:
    """Returns how much these effects change the named value, all together."""
    return sum(effect.adjust.get(name, 0) for effect in effects)


def adjustments(effects: Iterable[EffectBody], name: str) -> list[Term]:
    """Returns a term for each effect that changes the named value."""
    terms = []
    for effect in effects:
        value = effect.adjust.get(name)
        if value:
            terms.append(Term(label=effect.name, value=value))
    return terms


def modifiers(effects: Iterable[EffectBody], check: str) -> list[Term]:
    """Returns a term for each effect that modifies the named check."""
    terms = []
    for effect in effects:
        value = effect.modifiers.get(check)
        if value:
            terms.append(Term(label=effect.name, value=value))
    return terms
