"""This chapter gives damage a type, and gives characters guards against it.

A blow meets immunity, absorption, conversion to a lighter wound, and then hardness and reduction or resistance.
Of each sort of guard, only the best counts. All of this happens before temporary HP and the wound track.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from dataclasses import dataclass
from typing import NamedTuple, get_args

from rules.core.figures import Step
from rules.core.text import phrase
from rules.games.infinity.derived import totals
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import DamageType, Energetic, Physical, Quality
from rules.games.infinity.sheet.wounds import LIGHTEST_FIRST, Track
from rules.games.infinity.words import WORDS

PHYSICAL_TYPES = get_args(Physical)
ENERGY_TYPES = get_args(Energetic)

METRES_PER_FALL_DAMAGE = 3
MOST_FALL_DAMAGE = 20


@dataclass(frozen=True)
class DamageProfile:
    """This holds all that decides which guards work against a blow."""

    type: DamageType = "kinetic"
    qualities: tuple[Quality, ...] = ()
    piercing: int = 0
    from_within: bool = False
    """The damage starts inside the body, as bleeding does, so nothing guards against it."""

    def counts_as(self, type_or_quality: str | None) -> bool:
        """Says whether the damage has this type or quality. Kinetic damage counts as every physical type."""
        if type_or_quality == self.type or type_or_quality in self.qualities:
            return True
        return self.type == "kinetic" and type_or_quality in PHYSICAL_TYPES


PLAIN_DAMAGE = DamageProfile()


class Guard(NamedTuple):
    """A guard works on some points of each blow. `term` names it in the working."""

    term: str
    points: int


def fall_damage(metres: int) -> int:
    """Returns the lethal damage of a fall from this height."""
    return min(MOST_FALL_DAMAGE, metres // METRES_PER_FALL_DAMAGE)


def _is_immune(character: InfinityCharacter, profile: DamageProfile) -> bool:
    """Says whether the character is immune. Immunity to kinetic damage covers every physical type."""
    for boon in character.boons:
        if profile.type in boon.immune:
            return True
        if profile.type in PHYSICAL_TYPES and "kinetic" in boon.immune:
            return True
    return False


def _absorption(character: InfinityCharacter, profile: DamageProfile) -> Guard:
    """Returns the best absorption. Full absorption works on any type, and the other on physical damage and falls."""
    best = 0
    for boon in character.boons:
        best = max(best, boon.full_absorption)
        if profile.type in PHYSICAL_TYPES or profile.type == "falling":
            best = max(best, boon.absorption)
    return Guard("absorbs", best)


def _conversion(character: InfinityCharacter) -> Guard:
    """Returns the best conversion, which makes points of damage one step lighter."""
    best = max((boon.conversion for boon in character.boons), default=0)
    return Guard("conversion", best)


def _hardness(character: InfinityCharacter, profile: DamageProfile) -> Guard:
    """Returns the best hardness, less the blow's armour piercing."""
    best = max((boon.hardness for boon in character.boons), default=0)
    return Guard("hardness", max(0, best - profile.piercing))


def _reduction(character: InfinityCharacter, profile: DamageProfile) -> Guard:
    """Returns the better of the character's own reduction and any toughness that the blow does not bypass."""
    best = totals.value_of(character, "reduction")
    for boon in character.boons:
        if profile.type == "force_field":
            # A force field gets past any toughness that has a weakness, whatever the weakness is.
            is_bypassed = boon.bypass is not None
        else:
            is_bypassed = profile.counts_as(boon.bypass)
        if not is_bypassed:
            best = max(best, boon.toughness)
    return Guard("reduction", best)


def _energy_resistance(character: InfinityCharacter, profile: DamageProfile) -> Guard:
    """Returns the best resistance to this type of energy, or to all energy."""
    best = 0
    for boon in character.boons:
        for resisted_type, points in boon.resists.items():
            if resisted_type in (profile.type, "all_energy"):
                best = max(best, points)
    return Guard("resists", best)


def _guards_for_type(character: InfinityCharacter, profile: DamageProfile) -> list[Guard]:
    """Returns the guards that a blow meets last, in order. They depend on its type."""
    if profile.type in PHYSICAL_TYPES:
        return [_hardness(character, profile), _reduction(character, profile)]
    if profile.type == "force_field":
        return [_reduction(character, profile)]
    if profile.type in ENERGY_TYPES:
        return [_energy_resistance(character, profile)]
    return []


def _lighten(damage: Track, points: int) -> Track:
    """Makes this many points one step lighter: A turns into L first, and then L into B."""
    aggravated_points = min(points, damage.A)
    # The L go first here, so that a point that has just turned from A is not lightened twice.
    damage = damage.turn(points - aggravated_points, ("L", "B"))
    return damage.turn(aggravated_points, ("A", "L"))


def apply_guards(character: InfinityCharacter, damage: Track, nature: DamageProfile) -> tuple[Track, list[Step]]:
    """Returns what is left of a blow after the character's guards, and a line of working for each guard that it met."""
    if nature.from_within:
        return damage, []
    if _is_immune(character, nature):
        return Track(), [Step(label=phrase(WORDS["immune_to"], name=WORDS[nature.type]), shows="0")]
    if nature.type == "poison":
        # Only immunity stops poison.
        return damage, []

    steps = []
    for guard in (_absorption(character, nature), _conversion(character), *_guards_for_type(character, nature)):
        if not guard.points or not damage.size:
            continue
        if guard.term == "conversion":
            damage = _lighten(damage, guard.points)
        else:
            damage = damage.without(guard.points, LIGHTEST_FIRST)
        label = phrase(WORDS["step_guard"], name=WORDS[guard.term], amount=guard.points)
        steps.append(Step(label=label, shows=str(damage)))
    return damage, steps
