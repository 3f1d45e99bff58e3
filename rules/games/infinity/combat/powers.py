"""What a power rolls, and what it does to each target that it gets through to."""

from dataclasses import dataclass, field, replace

from rules.board import targeting
from rules.board.out_of_sight import ids_by_sight
from rules.core.base import MILLION
from rules.core.effects import Term, Until
from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments, genes
from rules.games.infinity.chapters.damage_types import DamageProfile
from rules.games.infinity.checks import pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat.attack import Strike
from rules.games.infinity.derived import scores, vitals
from rules.games.infinity.injuries import health
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Power, Weapon, WeaponForm
from rules.games.infinity.sheet.traits import SAVES
from rules.games.infinity.sheet.wounds import WORST_FIRST, Conversion, Track
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.order import tally

UNCAPPED = MILLION
LONGEST_EFFECT_IN_ROUNDS = 999


def pool_of(user: InfinityCharacter, power: Power) -> Pool | None:
    """Returns the dice that the user rolls for a power, or None for a power that has no roll."""
    if power.attribute is None:
        return None
    pool = pools.pool_for(user, power.attribute, power.skill, power.modifier, power.again, "powers")
    return pool.plus(Term(label=WORDS["potency"], value=power.potency))


def most_successes(user: InfinityCharacter, power: Power) -> int:
    """Returns the cap on a power's damage and on its condition's points. A power with no potency has no cap."""
    if not power.potency:
        return UNCAPPED
    cap = power.potency
    if power.attribute:
        cap += scores.attribute_score(user, power.attribute)
    if power.skill:
        cap += scores.skill_level(user, power.skill)
    return cap


def obstacle(play: InfinityPlay, user_id: str, target_id: str, power: Power) -> RuleError | None:
    """Returns the reason why the board keeps a power from reaching its target, or None if nothing does."""
    if user_id == target_id:
        return None
    if not play.encounter_id:
        _, out_of_sight_ids = ids_by_sight(play)
        return RuleError("no_sight") if target_id in out_of_sight_ids and not play.by.gm else None
    aim = targeting.aim(play, user_id, target_id)
    if aim is None:
        return None
    if aim.clear and power.range and aim.metres > power.range and not aim.adjacent:
        return RuleError("out_of_range", name=power.name, metres=power.range)
    return aim.obstacle(ranged=True)


def _deal_damage(play: InfinityPlay, user_id: str, target_id: str, power: Power, net: int, saved: int) -> None:
    """Deals the power's damage.

    If the target's sheet is closed, the table hears of the damage before the save. The difference between the two
    would be the save's roll.
    """
    assert power.deals
    cap = most_successes(play[user_id], power)
    damage = power.amount or min(net, cap)
    damage_before_save = power.amount or min(net + saved, cap)

    blow = Track().plus(power.deals, damage)
    blow_before_save = None
    if saved:
        blow_before_save = Track().plus(power.deals, damage_before_save)
    health.damage(play, target_id, blow, nature=DamageProfile(power.damage_type), before_a_save=blow_before_save)

    if play[target_id].open_to is None:
        tally(play, user_id, dealt=damage)
    else:
        tally(play, user_id, dealt=damage_before_save)


def _heal(play: InfinityPlay, target_id: str, power: Power, net: int) -> None:
    """Mends the worst kind of wound that the power can heal, and then the lighter kinds."""
    assert power.heals
    healable = WORST_FIRST[WORST_FIRST.index(power.heals) :]
    conversions: list[Conversion] = [(wound, "P") for wound in healable]
    healed = vitals.track_of(play[target_id]).turn(power.amount or net, *conversions)
    health.change_track(play, target_id, healed, "healed", name=power.name)


def _inflict_condition(play: InfinityPlay, user_id: str, target_id: str, power: Power, net: int) -> None:
    """Gives the target the power's condition, less what they resist."""
    assert power.condition
    points = power.condition_points or power.amount or min(net, most_successes(play[user_id], power))
    # A save that was made against the power stands for the roll against its condition.
    if power.against not in SAVES:
        points = ailments.points_after_resisting(play, target_id, power.condition, points)
    health.afflict(play, target_id, power.condition, points)


def _multiply_duration(until: Until, times: int) -> Until:
    """Returns a duration in rounds or minutes, multiplied as far as can be stored. Any other is left as it is."""
    if until.round_end:
        return until.but(round_end=min(LONGEST_EFFECT_IN_ROUNDS, until.round_end * times))
    if until.minutes:
        return until.but(minutes=min(MILLION, until.minutes * times))
    return until


def _grant_effect(play: InfinityPlay, user_id: str, target_id: str, power: Power, net: int) -> None:
    """Puts the power's effect on the target. An effect that is put on someone else is always public."""
    effect = power.effect
    assert effect
    # An effect does not stack with itself, so the old one goes. One that the sender cannot see is left alone.
    for old_effect in play[target_id].effects:
        sender_sees_it = old_effect.public or play.by.controls(play[target_id])
        if old_effect.name == effect.name and sender_sees_it:
            effect_timing.drop_effect(play, target_id, old_effect, "effect_removed")

    until = effect.until
    if until and power.per_success:
        until = _multiply_duration(until, net)
    is_public = effect.public or target_id != user_id
    effect_timing.add_effect(play, target_id, effect.but(until=until, public=is_public))


def apply(play: InfinityPlay, user_id: str, target_id: str, power: Power, net: int, saved: int = 0) -> None:
    """Applies a power's damage, healing, condition and effect to one target.

    `net` is the successes that are left after the target's save, and `saved` is how many the save took off.
    """
    target_before = play[target_id]
    if power.deals:
        _deal_damage(play, user_id, target_id, power, net, saved)
        # The danger may offer the target a roll for the gene lock.
        genes.offer_rolls_after_harm(play, target_before, user_id)
    if vitals.is_dead_or_destroyed(play[target_id]):
        return
    if power.heals:
        _heal(play, target_id, power, net)
    if play.ruleset.find_condition(power.condition):
        _inflict_condition(play, user_id, target_id, power, net)
    if power.effect:
        _grant_effect(play, user_id, target_id, power, net)


@dataclass(frozen=True)
class Casting(Strike):
    """A power that is rolled against a defence. It is an attack, with a power's pool, range and results."""

    power: Power = field(kw_only=True)

    @classmethod
    def of(
        cls, play: InfinityPlay, user_id: str, target_id: str, power: Power, extras: tuple[Term, ...], willpower: bool
    ) -> "Casting":
        """Returns the attack that a power makes. A stand-in weapon tells the defence whether it is ranged."""
        form: WeaponForm = "unarmed"
        if power.range and power.range > 1:
            form = "thrown"
        weapon = Weapon(name=power.name, form=form, wound=power.deals or "L", damage_type=power.damage_type)
        is_touch = power.against == "touch"
        return cls(play, user_id, target_id, weapon, extras, touch=is_touch, willpower=willpower, power=power)

    @property
    def damage_cap(self) -> int:
        if not self.power.deals:
            return UNCAPPED
        return most_successes(self.play[self.attacker], self.power)

    def obstacle(self) -> RuleError | None:
        return obstacle(self.play, self.attacker, self.target, self.power)

    def bare_pool(self) -> Pool:
        """Returns the power's own pool. An attack needs a roll, so a power that names no attribute uses Dexterity."""
        power = self.power.but(attribute=self.power.attribute or "dexterity")
        pool = pool_of(self.play[self.attacker], power)
        assert pool
        return replace(pool, name=power.name)

    def range_terms(self) -> list[Term]:
        """Returns no terms, because aiming does nothing for a power."""
        return []

    def apply_hit(self, damage: int) -> None:
        apply(self.play, self.attacker, self.target, self.power, net=damage)
