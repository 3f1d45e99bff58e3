"""What a power rolls, and what it does to each target that it gets through to."""

from dataclasses import dataclass, field, replace

from rules.board import targeting
from rules.core.base import MILLION
from rules.core.effects import Term, Until
from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.games.infinity import derived, health, pools
from rules.games.infinity.attack import Strike
from rules.games.infinity.chapters import ailments, genes
from rules.games.infinity.chapters.damage_types import Nature
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import Form, InfinityCharacter, Power, Weapon
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import SAVES, WORDS
from rules.games.infinity.wounds import LIGHTEST_FIRST, Track
from rules.tracker.order import tally

UNCAPPED = MILLION


def pool_of(user: InfinityCharacter, power: Power) -> Pool | None:
    if power.attribute is None:
        return None
    pool = pools.pool_for(user, power.attribute, power.skill, power.modifier, power.again, "powers")
    return pool.plus(Term(label=WORDS["potency"], value=power.potency))


def most_successes(user: InfinityCharacter, power: Power) -> int:
    """Returns the cap on a power's damage and on its condition's points. One with no potency has none."""
    if not power.potency:
        return UNCAPPED
    most = power.potency
    if power.attribute:
        most += derived.attribute(user, power.attribute)
    if power.skill:
        most += derived.skill(user, power.skill)
    return most


def obstacle(play: InfinityPlay, user: str, target: str, power: Power) -> RuleError | None:
    aim = targeting.aim(play, user, target) if play.encounter_id and user != target else None
    if aim is None:
        return None
    if aim.clear and power.range and aim.metres > power.range and not aim.adjacent:
        return RuleError("out_of_range", name=power.name, metres=power.range)
    return aim.obstacle(ranged=True)


def _lasting(until: Until | None, times: int) -> Until | None:
    if until and until.round_end:
        return until.but(round_end=min(999, until.round_end * times))
    return until.but(minutes=min(MILLION, until.minutes * times)) if until and until.minutes else until


def _heal(play: InfinityPlay, target: str, power: Power, amount: int) -> None:
    assert power.heals
    kinds = LIGHTEST_FIRST[: LIGHTEST_FIRST.index(power.heals) + 1]
    mended = derived.track(play[target]).turn(amount, *((kind, "P") for kind in reversed(kinds)))
    health.change(play, target, mended, "healed", name=power.name)


def _deal(play: InfinityPlay, user: str, target: str, power: Power, net: int, saved: int) -> None:
    """Of a closed sheet the table hears the damage before the save, since the difference is the save's roll."""
    assert power.deals
    most = most_successes(play[user], power)
    damage = power.amount or min(net, most)
    unsaved = power.amount or min(net + saved, most)
    before_a_save = Track().plus(power.deals, unsaved) if saved else None
    blow = Track().plus(power.deals, damage)
    health.damage(play, target, blow, nature=Nature(power.damage_type), before_a_save=before_a_save)
    tally(play, user, dealt=damage if play[target].open_to is None else unsaved)


def apply(play: InfinityPlay, user: str, target: str, power: Power, net: int, saved: int = 0) -> None:
    """`saved` is how many successes the target's save has taken off already."""
    before, amount = play[target], power.amount or net
    if power.deals:
        _deal(play, user, target, power, net, saved)
        genes.stir(play, before, user)
    if derived.is_gone(play[target]):
        return
    if power.heals:
        _heal(play, target, power, amount)
    if power.condition in play.ruleset.conditions:
        kind = str(power.condition)
        # A save that was made against the power stands for the roll against its condition.
        points = power.condition_points or power.amount or min(net, most_successes(play[user], power))
        if power.against not in SAVES:
            points = ailments.after_resisting(play, target, kind, points)
        health.afflict(play, target, kind, points)
    if body := power.effect:
        for old in play[target].effects:
            # The same buff does not stack with itself.
            if old.name == body.name and (old.public or play.by.controls(play[target])):
                effect_timing.drop_effect(play, target, old, "effect_removed")
        until = _lasting(body.until, net if power.per_success else 1)
        effect_timing.add_effect(play, target, body.but(until=until, public=body.public or target != user))


@dataclass(frozen=True)
class Casting(Strike):
    """A power that meets a defence. It is an attack in all but its range and what a hit does."""

    power: Power = field(kw_only=True)

    @classmethod
    def of(
        cls, play: InfinityPlay, user: str, target: str, power: Power, extras: tuple[Term, ...], willpower: bool
    ) -> "Casting":
        form: Form = "thrown" if (power.range or 0) > 1 else "unarmed"
        weapon = Weapon(name=power.name, form=form, wound=power.deals or "L", damage_type=power.damage_type)
        return cls(play, user, target, weapon, extras, touch=power.against == "touch", willpower=willpower, power=power)

    @property
    def most(self) -> int:
        if not self.power.deals:
            return UNCAPPED
        return most_successes(self.play[self.attacker], self.power)

    def obstacle(self) -> RuleError | None:
        return obstacle(self.play, self.attacker, self.target, self.power)

    def bare_pool(self) -> Pool:
        power = self.power
        pool = pool_of(self.play[self.attacker], power.but(attribute=power.attribute or "dexterity"))
        assert pool
        return replace(pool, name=power.name)

    def range_terms(self) -> list[Term]:
        return []

    def hit(self, damage: int) -> None:
        apply(self.play, self.attacker, self.target, self.power, damage)
