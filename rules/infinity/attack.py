"""An attack: the pool less the target's defence, the declared defence successes, and the cap."""

from dataclasses import dataclass, replace
from functools import cached_property

from rules.dice.odds import Odds
from rules.effects import Term, total
from rules.infinity import derived, health, pools, spending
from rules.infinity.actions import entry
from rules.infinity.pools import WILLPOWER, Pool
from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import Form, InfinityCharacter, Weapon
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


def weapons_of(character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Weapon]:
    return {**{weapon.id or "": weapon for weapon in character.sheet.weapons}, "unarmed": ruleset.unarmed}


def traits_of(weapon: Weapon) -> tuple[Attribute, str]:
    attribute, skill = FORMS[weapon.form]
    return weapon.attribute or attribute, weapon.skill or skill


def cap(character: InfinityCharacter, weapon: Weapon) -> int:
    attribute, skill = traits_of(weapon)
    strength = derived.attribute(character, "strength")
    extra = {"gun": weapon.damage, "bow": weapon.damage + weapon.draw}.get(weapon.form, strength)
    return (
        weapon.damage + derived.skill(character, skill) + extra + triangle(step(strength)) * (attribute == "strength")
    )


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

    @cached_property
    def helpless(self) -> bool:
        return not derived.is_conscious(self.play[self.target])

    @cached_property
    def flat_footed(self) -> bool:
        return self.helpless or entry(self.play, self.target).flat_footed

    @cached_property
    def resists(self) -> bool:
        wants = entry(self.play, self.target).resolute
        return wants and not self.flat_footed and derived.willpower(self.play[self.target]) > 0

    @cached_property
    def parry(self) -> int:
        defender = entry(self.play, self.target)
        left = 0 if self.helpless else max(0, derived.defence_successes(self.play[self.target]) - defender.parried)
        if self.declared is not None:
            return self.declared
        return left if defender.parry is None else min(left, defender.parry)

    def defence(self) -> int:
        parts, posture = derived.defence_parts(self.play[self.target]), entry(self.play, self.target).posture

        def of(*types: str) -> int:
            return total(each.term for each in parts if each.type in types)

        agile = 0 if self.flat_footed else of("base", "dodge") + of("base") * (posture == "full_defence")
        others = total(each.term for each in parts) - of("base", "dodge", "armour")
        cut = max(0, agile - self.weapon.high_speed) + max(0, of("armour") - self.weapon.piercing)
        return max(0, cut + others - 2 * (posture == "all_out") + WILLPOWER.value * self.resists)

    def own_side(self) -> Pool:
        weapon = self.weapon
        pool = pools.pool_for(self.play[self.attacker], *traits_of(weapon), weapon.modifier, weapon.again, "attack")
        aim = Term(label=WORDS["aim"], value=entry(self.play, self.attacker).aim)
        return pool.plus(Term(label=weapon.name, value=weapon.damage), aim, *self.extras)

    def pool(self) -> Pool:
        return self.own_side().plus(Term(label=WORDS["their_defence"], value=-self.defence()))

    def odds(self) -> Odds:
        if not self.play.by.reads(self.play[self.target]):
            return pools.half_known_odds(self.own_side())
        caption = phrase(WORDS["needs_to_hit"], count=self.parry + 1, cap=cap(self.play[self.attacker], self.weapon))
        return pools.odds(replace(self.pool(), bonus_successes=0), self.parry + 1, caption)

    def resolve(self) -> None:
        play, weapon, pool, parry = self.play, self.weapon, self.pool(), self.parry
        if not play.by.reads(play[self.target]):
            # How many faces the pool takes is the target's defence, so no count of them may be refused.
            play.dice.take_any_number(sides=10)
        thrown, most = pool.roll(play.dice), cap(play[self.attacker], weapon)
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
        if self.resists:
            spending.change_willpower(play, self.target, -1)
            play.change_combatant(self.target, resolute=False)
        play.change_combatant(self.target, parried=entry(play, self.target).parried + parry)
        play.change_combatant(self.attacker, aim=0)
        tally(play, self.attacker, attacks=1, hits=hit, dealt=damage)
        if damage:
            self.land(damage)

    def land(self, damage: int) -> None:
        rider = self.weapon.rider
        known = rider if rider and rider.condition in self.play.ruleset.conditions else None
        health.damage(self.play, self.target, Track().plus(self.weapon.wound, damage), rider=known)
