"""What an effect can do in this game, and which bonuses stack."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import Field

from rules.base import Key, Level
from rules.effects import Effect, EffectBody, Term

BONUS_TYPES = ("dodge", "feat", "perfect", "armour", "shield", "natural", "cover", "insight", "enhancement", "morale")
ALWAYS_STACK = (None, "dodge", "feat", "perfect")


class InfinityEffectBody(EffectBody):
    bonus_type: Key | None = Field(None, description="Of one named type, the largest bonus and penalty count.")
    fast_healing: Level = 0
    regeneration: Level = Field(0, description="Heals as fast healing does, and regrows limbs.")
    prevents_death: bool = False


class InfinityEffect(Effect, InfinityEffectBody):
    pass


class Bonus(NamedTuple):
    type: str | None
    term: Term


def stacked(bonuses: Iterable[Bonus]) -> list[Bonus]:
    """Those that count: of a type that does not stack, the largest bonus and the largest penalty."""
    given = [bonus for bonus in bonuses if bonus.term.value]
    largest = {}
    for bonus in sorted(given, key=lambda bonus: abs(bonus.term.value)):
        largest[bonus.type, bonus.term.value > 0] = bonus
    return [
        bonus for bonus in given if bonus.type in ALWAYS_STACK or largest[bonus.type, bonus.term.value > 0] is bonus
    ]


def bonuses(effects: Iterable[InfinityEffect], kind: Literal["adjust", "modifiers"], *names: str) -> list[Bonus]:
    found = ((effect, getattr(effect, kind).get(name)) for effect in effects for name in names)
    return [Bonus(effect.bonus_type, Term(label=effect.name, value=value)) for effect, value in found if value]


def terms(effects: Iterable[InfinityEffect], kind: Literal["adjust", "modifiers"], *names: str) -> list[Term]:
    return [each.term for each in stacked(bonuses(effects, kind, *names))]
