"""What an effect can do in this game, and which bonuses stack."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import Field

from rules.base import Key, Level
from rules.effects import Effect, EffectBody, Term

BONUS_TYPES = ("dodge", "feat", "perfect", "armour", "shield", "cover", "insight", "enhancement", "morale")
ALWAYS_STACK = (None, "dodge", "feat", "perfect")


class InfinityEffectBody(EffectBody):
    bonus_type: Key | None = Field(None, description="Of bonuses with the same named type, only the best counts.")
    fast_healing: Level = 0
    regeneration: Level = Field(0, description="Heals as fast healing does, and regrows limbs.")
    prevents_death: bool = False


class InfinityEffect(Effect, InfinityEffectBody):
    pass


class Bonus(NamedTuple):
    type: str | None
    term: Term


def stacked(bonuses: Iterable[Bonus]) -> list[Bonus]:
    """Those that count. Penalties always do."""
    given = [each for each in bonuses if each.term.value]
    best = {each.type: each for each in sorted(given, key=lambda each: each.term.value)}
    return [each for each in given if each.type in ALWAYS_STACK or each.term.value < 0 or best[each.type] is each]


def bonuses(effects: Iterable[InfinityEffect], kind: Literal["adjust", "modifiers"], *names: str) -> list[Bonus]:
    found = ((effect, getattr(effect, kind).get(name)) for effect in effects for name in names)
    return [Bonus(effect.bonus_type, Term(label=effect.name, value=value)) for effect, value in found if value]


def terms(effects: Iterable[InfinityEffect], kind: Literal["adjust", "modifiers"], *names: str) -> list[Term]:
    return [each.term for each in stacked(bonuses(effects, kind, *names))]
