"""An attack: the pool less the target's defence, the declared defence successes, and the cap."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from rules.board import aiming
from rules.board.aiming import Aim
from rules.dice.odds import Odds
from rules.effects import Term
from rules.errors import RuleError
from rules.infinity import defence, derived, health, pools, spending
from rules.infinity.actions import entry
from rules.infinity.chapters import ailments, genes
from rules.infinity.chapters.damage_types import Nature
from rules.infinity.defence import Approach
from rules.infinity.pools import Pool
from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import Form, InfinityCharacter, Rider, Weapon
from rules.infinity.state import InfinityPlay
from rules.infinity.traits import WORDS, Attribute, step, triangle
from rules.infinity.wounds import Track
from rules.text import phrase
from rules.tracker.order import tally

FORMS: dict[Form, tuple[Attribute, str]] = {
    "unarmed": ("strength", "brawl"),
    "melee": ("strength", "weaponry"),
    "thrown": ("dexterity", "athletics"),
    "bow": ("dexterity", "archery"),
    "gun": ("dexterity", "firearms"),
}
MOST_AIM = 3
FURTHEST_AIM = 3
"""In range steps."""
REACH: dict[Form, int] = {"gun": 5, "bow": 8}


def weapons_of(character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Weapon]:
    return {**{weapon.id or "": weapon for weapon in character.sheet.weapons}, "unarmed": ruleset.unarmed}


def traits_of(weapon: Weapon) -> tuple[Attribute, str]:
    attribute, skill = FORMS[weapon.form]
    return weapon.attribute or attribute, weapon.skill or skill


def cap(character: InfinityCharacter, weapon: Weapon) -> int:
    attribute, skill = traits_of(weapon)
    strength = derived.attribute(character, "strength")
    extra = {"gun": weapon.damage, "bow": weapon.damage + weapon.draw}.get(weapon.form, strength)
    if attribute == "strength":
        extra += triangle(step(strength))
    elif weapon.form == "unarmed":
        extra = 0
    return weapon.damage + derived.skill(character, skill) + extra


def reach(character: InfinityCharacter, weapon: Weapon) -> int:
    """Of a ranged weapon, in range steps."""
    return REACH.get(weapon.form) or max(1, derived.attribute(character, "strength"))


def dealt(pool: Pool, rolled: int, parry: int, most: int) -> int:
    return min(most, rolled - parry + pool.bonus) if rolled > parry else 0


@dataclass(frozen=True)
class Strike:
    play: InfinityPlay
    attacker: str
    target: str
    weapon: Weapon
    extras: tuple[Term, ...] = ()
    declared: int | None = None
    """The GM's word on the defence successes, over what the defender has asked for."""
    range_steps: int = 1
    """As the attacker gives them. A board adds any more that the distance takes."""
    touch: bool = False

    @property
    def nature(self) -> Nature:
        return Nature(self.weapon.damage_type, self.weapon.qualities, self.weapon.piercing)

    @property
    def most(self) -> int:
        return cap(self.play[self.attacker], self.weapon)

    @cached_property
    def aim(self) -> Aim | None:
        return aiming.aim(self.play, self.attacker, self.target)

    @property
    def steps(self) -> int:
        if self.aim is None or not (self.weapon.ranged and self.weapon.range):
            return self.range_steps
        return max(self.range_steps, ceil(self.aim.metres / self.weapon.range))

    def obstacle(self) -> RuleError | None:
        if self.aim is None:
            return None
        furthest = reach(self.play[self.attacker], self.weapon)
        if self.aim.clear and self.weapon.ranged and self.steps > furthest:
            return RuleError("beyond_range", name=self.weapon.name, most=furthest)
        return self.aim.obstacle(self.weapon.ranged)

    def situation(self) -> tuple[Term, ...]:
        """Cover adds to defence, which comes to the same as taking dice away, and is no secret of the target's."""
        if self.aim is None:
            return ()
        rules = self.play.ruleset.board
        return (
            Term(label=WORDS["range_steps"], value=-2 * (self.steps - self.range_steps)),
            Term(label=WORDS["in_cover"], value=rules.in_cover if self.aim.cover else 0),
            Term(label=WORDS["in_the_dark"], value=rules.in_the_dark if self.aim.dark else 0),
        )

    @cached_property
    def parry(self) -> int:
        if self.declared is not None:
            return self.declared
        left, asked = defence.successes_left(self.play, self.target), entry(self.play, self.target).parry
        return left if asked is None else min(left, asked)

    def defence(self) -> int:
        high_speed = self.weapon.high_speed
        watchful = entry(self.play, self.target).posture == "full_defence"
        if watchful and self.weapon.form == "gun" and not entry(self.play, self.attacker).hidden:
            high_speed = 0
        psychic = self.play.ruleset.chapters.damage_types and self.weapon.damage_type == "psychic"
        approach = Approach(self.attacker, self.weapon.ranged, self.touch or psychic)
        return defence.against(self.play, self.target, self.weapon.piercing, high_speed, approach=approach)

    def hindrance(self) -> list[Term]:
        me = entry(self.play, self.attacker)
        held = me.held_by in defence.grappling(self.play, self.attacker) if me.held_by else False
        return [Term(label=WORDS["grappled"], value=-me.grip)] if held else []

    def own_side(self) -> Pool:
        weapon, attacker = self.weapon, self.play[self.attacker]
        pool = pools.pool_for(attacker, *traits_of(weapon), weapon.modifier, weapon.again, "attack")
        terms = [Term(label=weapon.name, value=weapon.damage)]
        if weapon.ranged and self.steps <= FURTHEST_AIM:
            terms.append(Term(label=WORDS["aim"], value=entry(self.play, self.attacker).aim))
        if derived.bulk(attacker) > 0:
            terms.append(Term(label=WORDS["size"], value=-derived.bulk(attacker)))
        return pool.plus(*terms, *self.hindrance(), *self.extras, *self.situation())

    def pool(self) -> Pool:
        return self.own_side().plus(Term(label=WORDS["their_defence"], value=-self.defence()))

    def chance(self) -> float:
        pool = self.pool()
        return min(1, sum(pool.chances[self.parry + pool.lost + 1 :]))

    def odds(self) -> Odds:
        if in_the_way := self.obstacle():
            caption = aiming.in_words(self.play, in_the_way)
            return pools.half_known_odds(self.own_side()).model_copy(update={"caption": caption})
        if not self.play.by.reads(self.play[self.target]):
            return pools.half_known_odds(self.own_side())
        caption = phrase(WORDS["needs_to_hit"], count=self.parry + 1, cap=self.most)
        return pools.odds(replace(self.pool(), bonus_successes=0), self.parry + 1, caption)

    def resolve(self) -> int:
        """Returns the damage, before any guard against it."""
        play, weapon, pool, parry = self.play, self.weapon, self.pool(), self.parry
        closed = not play.by.reads(play[self.target])
        if closed:
            # How many faces the pool takes is the target's defence, so no count of them may be refused.
            play.dice.take_any_number(sides=10)
        thrown, most = pool.roll(play.dice), self.most
        hit, damage = thrown.rolled > parry, dealt(pool, thrown.rolled, parry, most)
        working = pool.working(thrown)
        working["notes"] += [phrase(WORDS["parried"], count=parry)] * bool(parry)
        working["notes"] += [phrase(WORDS["capped"], cap=most)] * (hit and thrown.successes - parry > most)
        event = play.emit(
            "attacked",
            character=play[self.attacker],
            target=play[self.target],
            weapon=weapon.name,
            success=hit,
            verdict=WORDS["hit" if hit else "miss"],
            details=working | {"botch": thrown.botch},
        )
        play.answer(event, "pool", "successes", "success", "botch")
        play.result |= {"damage": damage, "wound": weapon.wound}
        play.relied_on |= {self.attacker, self.target}
        if closed and play.dice.given is not None:
            self._report_real_dice(play.dice.given, needed=len(thrown.dice))
        self._wear_defence(hit)
        play.change_combatant(self.attacker, aim=0)
        if not weapon.ranged and entry(play, self.attacker).feinted == self.target:
            play.change_combatant(self.attacker, feinted=None)
        tally(play, self.attacker, attacks=1, hits=hit)
        if damage:
            self.hit(damage)
        return damage

    def hit(self, damage: int) -> None:
        play, before, rider = self.play, self.play[self.target], self._rider()
        tally(play, self.attacker, dealt=self._counted(damage))
        through = health.damage(play, self.target, Track().plus(self.weapon.wound, damage), nature=self.nature)
        if rider and through:
            points = ailments.after_resisting(play, self.target, rider.condition, rider.points or through)
            health.afflict(play, self.target, rider.condition, points)
        genes.stir(play, before, self.attacker)

    def _report_real_dice(self, given: int, needed: int) -> None:
        """The sender is told the same whatever the count, which only those who read both sheets learn."""
        attacker, target = self.play[self.attacker], self.play[self.target]
        details = {"needed": needed, "rolled": max(0, needed - given), "ignored": max(0, given - needed)}
        self.play.emit("dice_fitted", character=attacker, target=target, given=given, details=details)

    def _wear_defence(self, hit: bool) -> None:
        play, defender = self.play, entry(self.play, self.target)
        if defence.resists(play, self.target):
            spending.change_willpower(play, self.target, -1)
            play.change_combatant(self.target, resolute=False)
        play.change_combatant(
            self.target, parried=defender.parried + self.parry, attacks_suffered=defender.attacks_suffered + 1
        )
        if hit and not self.weapon.ranged:
            play.change_combatant(self.target, aim=0)

    def _counted(self, damage: int) -> int:
        """For the attacker's summary: what lands, unless that would give a closed sheet away."""
        target = self.play[self.target]
        if target.open_to is not None:
            return damage
        return health.work_out(
            self.play, target, Track().plus(self.weapon.wound, damage), nature=self.nature
        ).landed.size

    def _rider(self) -> Rider | None:
        rider = self.weapon.rider
        return rider if rider and rider.condition in self.play.ruleset.conditions else None

    def land(self, damage: int) -> None:
        """As `hit`, but with no dice, so that a forecast can remember what came of it."""
        blow = Track().plus(self.weapon.wound, damage)
        health.damage(self.play, self.target, blow, rider=self._rider(), nature=self.nature)


class Touch(Strike):
    """It hits or misses, and what follows is the GM's to say."""

    @property
    def most(self) -> int:
        return 0
