"""What an effect can do in this game, and which of its bonuses stack."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import Field

from rules.core.base import Frozen, Key, Level, Score
from rules.core.effects import Effect, EffectBody, Term
from rules.core.text import Name
from rules.games.infinity.sheet.traits import Again, DamageType, Energetic, Quality

BONUS_TYPES = (
    "dodge", "feat", "perfect", "armour", "shield", "natural", "cover", "insight", "enhancement", "morale",
    "innate", "cultivation", "technique_bonus",
)  # fmt: skip
STACKING_TYPES = (None, "dodge", "feat", "perfect")
"""Bonuses of these types all add up. None stands for a bonus that has no type."""
BonusField = Literal["adjust", "modifiers", "successes"]
"""These fields of `Grants` hold bonuses, each under the name of a value or a check."""


class Grants(Frozen):
    """The benefits that an effect gives for a time, or that something owned gives for good."""

    adjust: dict[Key, Score] = Field({}, description="Each changes the named value, and all that is derived from it.")
    modifiers: dict[Key, Score] = Field({}, description="Each changes the named check, and nothing else.")
    successes: dict[Key, Score] = Field({}, description="Each adds bonus successes to the named check.")
    again_on: dict[Key, Again] = Field({}, description="Each is the lowest face that adds a die to the named check.")
    bonus_type: Key | None = Field(
        None, description="Within one named type, only the largest bonus and the largest penalty count."
    )
    natural_defence: Level = 0
    fast_healing: Level = 0
    regeneration: Level = Field(0, description="This heals as fast healing does, and also regrows limbs.")
    prevents_death: bool = False
    willpower_dice: Level = Field(0, description="These dice are added to the three that one willpower buys.")
    all_trained: bool = False

    resists: dict[Energetic | Literal["all_energy"], Level] = {}
    immune: tuple[DamageType, ...] = ()
    absorption: Level = Field(0, description="This much physical or falling damage is absorbed.")
    full_absorption: Level = Field(0, description="This much damage of any type except poison is absorbed.")
    conversion: Level = Field(0, description="This many points of each blow become the next lighter kind of wound.")
    hardness: Level = 0
    toughness: Level = Field(0, description="This reduces physical damage, unless the blow has the `bypass`.")
    bypass: Quality | DamageType | None = None


class Boon(Grants):
    """Anything with a name that grants benefits: an effect, something owned, or the open gene lock."""

    name: Name


class InfinityEffectBody(Boon, EffectBody):
    """An effect as the library or a power describes it, before it is put on anyone."""


class InfinityEffect(Effect, InfinityEffectBody):
    """An effect that is on a character."""


class Bonus(NamedTuple):
    """A bonus or a penalty, with the type that decides whether it stacks."""

    type: str | None
    term: Term


def apply_stacking(bonuses: Iterable[Bonus]) -> list[Bonus]:
    """Returns the bonuses that count, in their original order.

    Within a type that does not stack, only the largest bonus and the largest penalty count.
    """
    nonzero = [bonus for bonus in bonuses if bonus.term.value]

    largest: dict[tuple[str | None, bool], Bonus] = {}
    for bonus in nonzero:
        type_and_sign = (bonus.type, bonus.term.value > 0)
        rival = largest.get(type_and_sign)
        if rival is None or abs(bonus.term.value) >= abs(rival.term.value):
            largest[type_and_sign] = bonus

    counted = []
    for bonus in nonzero:
        type_and_sign = (bonus.type, bonus.term.value > 0)
        if bonus.type in STACKING_TYPES or largest[type_and_sign] is bonus:
            counted.append(bonus)
    return counted


def granted_bonuses(boons: Iterable[Boon], field: BonusField, *names: str) -> list[Bonus]:
    """Returns every bonus that one field of the boons gives to the named values or checks, stacking or not."""
    bonuses = []
    for boon in boons:
        amounts: dict[str, int] = getattr(boon, field)
        for name in names:
            amount = amounts.get(name)
            if amount:
                bonuses.append(Bonus(boon.bonus_type, Term(label=boon.name, value=amount)))
    return bonuses


def granted_terms(boons: Iterable[Boon], field: BonusField, *names: str) -> list[Term]:
    """Returns what one field of the boons adds to the named values or checks, leaving out what does not stack."""
    bonuses = granted_bonuses(boons, field, *names)
    return [bonus.term for bonus in apply_stacking(bonuses)]
