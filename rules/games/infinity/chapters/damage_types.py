"""What a blow is made of, and what stands against it before temporary HP and the track."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from rules.core.figures import Step
from rules.core.text import phrase
from rules.games.infinity import derived
from rules.games.infinity.effects import Boon
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.traits import WORDS, DamageType, Energetic, Physical, Quality
from rules.games.infinity.wounds import LIGHTEST_FIRST, Track

PHYSICAL, ENERGETIC = get_args(Physical), get_args(Energetic)
METRES_FOR_A_POINT, WORST_FALL = 3, 20


@dataclass(frozen=True)
class Nature:
    type: DamageType = "kinetic"
    qualities: tuple[Quality, ...] = ()
    piercing: int = 0
    from_within: bool = False
    """As bleeding is. Nothing guards against it."""

    def has(self, bypass: str | None) -> bool:
        """Physical damage of no named sort is all three."""
        return bypass in (self.type, *self.qualities) or (self.type == "kinetic" and bypass in PHYSICAL)


PLAIN = Nature()


def fall(metres: int) -> int:
    return min(WORST_FALL, metres // METRES_FOR_A_POINT)


def _absorption(boon: Boon, nature: Nature) -> int:
    return max(boon.full_absorption, boon.absorption if nature.type in (*PHYSICAL, "falling") else 0)


def _resistance(boon: Boon, nature: Nature) -> int:
    return max((amount for kind, amount in boon.resists.items() if kind in (nature.type, "all_energy")), default=0)


def _reductions(c: InfinityCharacter, nature: Nature) -> Iterator[tuple[str, int]]:
    """Of each sort of guard, only the best counts."""
    if nature.type in PHYSICAL:
        yield "hardness", max(0, max((boon.hardness for boon in c.boons), default=0) - nature.piercing)
        typed = (boon.toughness for boon in c.boons if not nature.has(boon.bypass))
        yield "reduction", max([derived.value(c, "reduction"), *typed])
    elif nature.type == "force_field":
        untyped = (boon.toughness for boon in c.boons if boon.bypass is None)
        yield "reduction", max([derived.value(c, "reduction"), *untyped])
    elif nature.type in ENERGETIC:
        yield "resists", max((_resistance(boon, nature) for boon in c.boons), default=0)


def _lightened(damage: Track, points: int) -> Track:
    from_a = min(points, damage.A)
    return damage.turn(points - from_a, ("L", "B")).turn(from_a, ("A", "L"))


def guarded(c: InfinityCharacter, damage: Track, nature: Nature) -> tuple[Track, list[Step]]:
    """What is left of a blow, with the working."""
    steps: list[Step] = []
    if nature.from_within:
        return damage, steps

    def leave(left: Track, guard: str, amount: int) -> Track:
        if amount and damage.size:
            steps.append(Step(label=phrase(WORDS["step_guard"], name=WORDS[guard], amount=amount), shows=str(left)))
        return left

    immunities = {kind for boon in c.boons for kind in boon.immune}
    if nature.type in immunities or (nature.type in PHYSICAL and "kinetic" in immunities):
        return Track(), [Step(label=phrase(WORDS["immune_to"], name=WORDS[nature.type]), shows="0")]
    if nature.type == "poison":
        return damage, steps
    absorbed = max((_absorption(boon, nature) for boon in c.boons), default=0)
    damage = leave(damage.without(absorbed, LIGHTEST_FIRST), "absorbs", absorbed)
    converted = max((boon.conversion for boon in c.boons), default=0)
    damage = leave(_lightened(damage, converted), "conversion", converted)
    for guard, amount in _reductions(c, nature):
        damage = leave(damage.without(amount, LIGHTEST_FIRST), guard, amount)
    return damage, steps
