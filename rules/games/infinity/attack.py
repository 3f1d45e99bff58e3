"""An attack: the pool less the target's defence, the declared defence successes, and the cap."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from rules.board import targeting
from rules.board.targeting import Aim
from rules.core.effects import Term
from rules.core.text import phrase
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity import costs, defence, derived, health, holds, pools
from rules.games.infinity.actions import entry
from rules.games.infinity.chapters import ailments, genes
from rules.games.infinity.chapters.damage_types import Nature
from rules.games.infinity.defence import Approach
from rules.games.infinity.pools import Pool
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import Form, InfinityCharacter, Rider, Weapon
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute, step, triangle
from rules.games.infinity.wounds import Track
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
POINT_BLANK = 5
"""Within this many metres, a gun has no high speed."""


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


def too_weak_by(character: InfinityCharacter, weapon: Weapon) -> int:
    """Returns how much Strength an archer lacks for their bow."""
    if weapon.form != "bow":
        return 0
    return max(0, weapon.draw - derived.attribute(character, "strength"))


def reach(character: InfinityCharacter, weapon: Weapon) -> int:
    """Of a ranged weapon, in range steps."""
    steps = REACH.get(weapon.form) or derived.attribute(character, "strength")
    return max(1, steps - too_weak_by(character, weapon))


def chance_to_hit(pool: Pool, parry: int) -> float | None:
    if not pool.has_odds:
        return None
    return min(1, sum(pool.chances[parry + pool.lost + 1 :]))


def real_dice_fit(given: int, needed: int) -> dict[str, int]:
    """Returns how many real dice were missing or spare, in a roll whose size is a secret."""
    return {"needed": needed, "rolled": max(0, needed - given), "ignored": max(0, given - needed)}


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
    willpower: bool = False
    point_blank: bool = False
    """The attacker says that the target is within 5 m. A board measures that instead."""
    called_shot_dice: int = 0
    """What a called shot costs. A target who sees it coming gains as much dodge."""

    @property
    def nature(self) -> Nature:
        return Nature(self.weapon.damage_type, self.weapon.qualities, self.weapon.piercing)

    @property
    def most(self) -> int:
        return cap(self.play[self.attacker], self.weapon)

    @cached_property
    def aim(self) -> Aim | None:
        return targeting.aim(self.play, self.attacker, self.target)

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
    def _own_parry(self) -> int:
        """The part of `parry` that comes out of the defender's successes for the round."""
        if self.declared is not None:
            return self.declared
        left, asked = defence.successes_left(self.play, self.target), entry(self.play, self.target).parry
        return left if asked is None else min(left, asked)

    @cached_property
    def parry(self) -> int:
        return self._own_parry + defence.successes_from_willpower(self.play, self.target)

    def is_point_blank(self) -> bool:
        """Without a board, those who share a zone or a grapple are that close, since they can trade blows."""
        if self.aim is not None:
            return self.aim.metres <= POINT_BLANK
        if self.point_blank or self.target in holds.grappling(self.play, self.attacker):
            return True
        zone = entry(self.play, self.attacker).zone
        return zone is not None and zone == entry(self.play, self.target).zone and self.range_steps == 1

    def high_speed(self) -> int:
        if self.weapon.form != "gun" or not self.weapon.high_speed:
            return self.weapon.high_speed
        watchful = entry(self.play, self.target).posture == "full_defence"
        if watchful and not entry(self.play, self.attacker).hidden:
            return 0
        return 0 if self.is_point_blank() else self.weapon.high_speed

    def approach(self) -> Approach:
        psychic = self.play.ruleset.chapters.damage_types and self.weapon.damage_type == "psychic"
        telegraphed = 0 if entry(self.play, self.attacker).hidden else self.called_shot_dice
        return Approach(self.attacker, self.weapon.ranged, self.touch or psychic, telegraphed)

    def defence(self) -> int:
        piercing = self.weapon.piercing
        return defence.against(self.play, self.target, piercing, self.high_speed(), approach=self.approach())

    def involved(self) -> list[InfinityCharacter]:
        """Returns everyone whose numbers go into the pool. A hold brings in its holder's roll."""
        keys = [self.attacker, self.target, holds.holder_of(self.play, self.attacker)]
        if entry(self.play, self.target).blocking:
            keys.append(holds.holder_of(self.play, self.target))
        return [self.play[key] for key in keys if key]

    def is_known(self) -> bool:
        """Says whether the sender may learn the size of the pool."""
        return all(self.play.by.reads(character) for character in self.involved())

    def _hindrance(self) -> Term:
        held = holds.holder_of(self.play, self.attacker)
        return Term(label=WORDS["grappled"], value=-entry(self.play, self.attacker).grip if held else 0)

    def bare_pool(self) -> Pool:
        """Returns the part of the pool that is the same against any target."""
        weapon, attacker = self.weapon, self.play[self.attacker]
        attribute, skill = traits_of(weapon)
        pool = pools.pool_for(attacker, attribute, skill, weapon.modifier, weapon.again, "attack")
        if entry(self.play, self.attacker).prone and not weapon.ranged:
            pool = pools.lying_down(attacker, pool, attribute)
        return pool.plus(
            Term(label=weapon.name, value=weapon.damage),
            Term(label=WORDS["size"], value=-max(0, derived.bulk(attacker))),
            Term(label=WORDS["too_weak"], value=-2 * too_weak_by(attacker, weapon)),
        )

    def range_terms(self) -> list[Term]:
        terms = []
        if self.weapon.ranged and self.steps <= FURTHEST_AIM:
            terms.append(Term(label=WORDS["aim"], value=entry(self.play, self.attacker).aim))
        if self.steps > 1 and too_weak_by(self.play[self.attacker], self.weapon):
            terms.append(Term(label=WORDS["too_weak_at_range"], value=-2 * (self.steps - 1)))
        return terms

    def own_side(self, bare: Pool | None = None) -> Pool:
        """Returns the pool without anything that comes from another's sheet or roll."""
        pool = pools.with_willpower(self.play[self.attacker], bare or self.bare_pool(), self.willpower)
        return pool.plus(*self.range_terms(), *self.extras, *self.situation())

    def pool(self, bare: Pool | None = None, met: int | None = None) -> Pool:
        """A caller that weighs many attacks passes the `bare_pool` and the `defence` that it has worked out already."""
        their_defence = self.defence() if met is None else met
        return self.own_side(bare).plus(self._hindrance(), Term(label=WORDS["their_defence"], value=-their_defence))

    def _half_known_odds(self) -> Odds:
        pool = self.own_side()
        holder = holds.holder_of(self.play, self.attacker)
        if holder and self.play.by.reads(self.play[holder]):
            pool = pool.plus(self._hindrance())
        return pools.half_known_odds(pool)

    def odds(self) -> Odds:
        if in_the_way := self.obstacle():
            caption = targeting.in_words(self.play, in_the_way)
            return self._half_known_odds().model_copy(update={"caption": caption})
        if not self.is_known():
            return self._half_known_odds()
        caption = phrase(WORDS["needs_to_hit"], count=self.parry + 1, cap=self.most)
        return pools.odds(replace(self.pool(), bonus_successes=0), self.parry + 1, caption)

    def resolve(self) -> int:
        """Returns the damage, before any guard against it."""
        play, weapon, pool, parry = self.play, self.weapon, self.pool(), self.parry
        closed = not self.is_known()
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
            details_of=self.involved(),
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
        play, before, rider = self.play, self.play[self.target], self.rider()
        tally(play, self.attacker, dealt=self._counted(damage))
        through = health.damage(play, self.target, Track().plus(self.weapon.wound, damage), nature=self.nature)
        if rider and through:
            points = ailments.after_resisting(play, self.target, rider.condition, rider.points or through)
            health.afflict(play, self.target, rider.condition, points)
        genes.stir(play, before, self.attacker)

    def _report_real_dice(self, given: int, needed: int) -> None:
        """The sender is told the same whatever the count, which only those who read both sheets learn."""
        attacker, target = self.play[self.attacker], self.play[self.target]
        details = real_dice_fit(given, needed)
        self.play.emit(
            "dice_fitted", character=attacker, target=target, given=given, details=details, details_of=self.involved()
        )

    def _wear_defence(self, hit: bool) -> None:
        play, defender = self.play, entry(self.play, self.target)
        if defence.resists(play, self.target):
            costs.change_willpower(play, self.target, -1)
            play.change_combatant(self.target, resolute=False)
        play.change_combatant(
            self.target, parried=defender.parried + self._own_parry, attacks_suffered=defender.attacks_suffered + 1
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

    def rider(self) -> Rider | None:
        rider = self.weapon.rider
        return rider if rider and rider.condition in self.play.ruleset.conditions else None

    def land(self, damage: int) -> None:
        """Deals the damage of `hit` without its rider, so that a forecast can remember what came of it."""
        blow = Track().plus(self.weapon.wound, damage)
        health.damage(self.play, self.target, blow, nature=self.nature)


class Touch(Strike):
    """It hits or misses, and what follows is the GM's to say."""

    @property
    def most(self) -> int:
        return 0
