"""What an effect can do in this game, and which bonuses stack."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import Field

from rules.core.base import Frozen, Key, Level, Score
from rules.core.effects import Effect, EffectBody, Term
from rules.core.text import Name
from rules.games.infinity.traits import Again, DamageType, Energetic, Quality

BONUS_TYPES = (
    *("dodge", "feat", "perfect", "armour", "shield", "natural", "cover", "insight", "enhancement", "morale"),
    *("innate", "cultivation", "technique_bonus"),
)
Tallied = Literal["adjust", "modifiers", "successes"]
ALWAYS_STACK = (None, "dodge", "feat", "perfect")


class Grants(Frozen):
    """What an effect gives for a time, and what something owned gives for good."""

    adjust: dict[Key, Score] = Field({}, description="Changes a value and all that is derived from it.")
    modifiers: dict[Key, Score] = Field({}, description="Applies to the named check only.")
    successes: dict[Key, Score] = Field({}, description="Bonus successes on the named check.")
    again_on: dict[Key, Again] = Field({}, description="The lowest face that adds a die to the named check.")
    bonus_type: Key | None = Field(None, description="Of one named type, the largest bonus and penalty count.")
    natural_defence: Level = 0
    fast_healing: Level = 0
    regeneration: Level = Field(0, description="Heals as fast healing does, and regrows limbs.")
    prevents_death: bool = False
    willpower_dice: Level = Field(0, description="Added to the three that willpower buys.")
    all_trained: bool = False

    resists: dict[Energetic | Literal["all_energy"], Level] = {}
    immune: tuple[DamageType, ...] = ()
    absorption: Level = Field(0, description="Of physical and falling damage.")
    full_absorption: Level = Field(0, description="Of all damage but poison.")
    conversion: Level = Field(0, description="This many points of each blow are one kind lighter.")
    hardness: Level = 0
    toughness: Level = Field(0, description="Reduction of physical damage, unless the blow has the `bypass`.")
    bypass: Quality | DamageType | None = None


class Boon(Grants):
    name: Name


class InfinityEffectBody(Boon, EffectBody):
    pass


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


def bonuses(effects: Iterable[Boon], kind: Tallied, *names: str) -> list[Bonus]:
    found = ((effect, getattr(effect, kind).get(name)) for effect in effects for name in names)
    return [Bonus(effect.bonus_type, Term(label=effect.name, value=value)) for effect, value in found if value]


def terms(effects: Iterable[Boon], kind: Tallied, *names: str) -> list[Term]:
    return [each.term for each in stacked(bonuses(effects, kind, *names))]
