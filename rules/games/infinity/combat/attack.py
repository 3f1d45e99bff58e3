"""One attack, from its odds to its damage.

The attacker's pool loses a die for each point of the target's defence. The target's defence successes, here called
the *parry*, then cancel rolled successes. If any are left, they and the bonus successes are the damage, up to a cap.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from rules.board import targeting
from rules.board.targeting import Aim
from rules.core.effects import Term
from rules.core.text import phrase
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments, genes
from rules.games.infinity.chapters.damage_types import DamageProfile
from rules.games.infinity.checks import pool_odds, pools
from rules.games.infinity.checks.dice_pool import Pool, PoolRoll
from rules.games.infinity.combat import defence, holds, weapon_stats
from rules.games.infinity.combat.actions import combatant_of
from rules.games.infinity.combat.defence import Approach
from rules.games.infinity.derived import scores
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import health
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Rider, Weapon
from rules.games.infinity.sheet.wounds import Track
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.order import tally

MOST_AIM = 3
"""Aiming adds at most this many dice."""
MOST_AIMED_STEPS = 3
"""Aiming helps only within this many range steps."""
POINT_BLANK_METRES = 5
"""Within this distance, a gun has no high speed."""
DICE_PER_RANGE_STEP = 2
DICE_PER_MISSING_STRENGTH = 2


def weapon_pool(attacker: InfinityCharacter, weapon: Weapon, prone: bool) -> Pool:
    """Returns the dice that a character has with a weapon, before range, manoeuvres and the target are counted."""
    attribute, skill = weapon_stats.traits_of(weapon)
    pool = pools.pool_for(attacker, attribute, skill, weapon.modifier, weapon.again, "attack")
    if prone and not weapon.ranged:
        pool = pools.with_prone_penalty(attacker, pool, attribute)

    size_penalty = max(0, scores.size_steps(attacker))
    strength_penalty = DICE_PER_MISSING_STRENGTH * weapon_stats.missing_strength(attacker, weapon)
    return pool.plus(
        Term(label=weapon.name, value=weapon.damage),
        Term(label=WORDS["size"], value=-size_penalty),
        Term(label=WORDS["too_weak"], value=-strength_penalty),
    )


def chance_to_hit(pool: Pool, parry: int) -> float | None:
    """Returns the chance that a success is left after the parry. Returns None for a pool too large to work out."""
    if not pool.has_odds:
        return None
    needed_on_dice = parry + pool.lost + 1
    return min(1, sum(pool.chances[needed_on_dice:]))


def real_dice_fit(entered: int, needed: int) -> dict[str, int]:
    """Returns an event's details for a roll of secret size: how many real dice were missing, and how many spare."""
    return {"needed": needed, "rolled": max(0, needed - entered), "ignored": max(0, entered - needed)}


def damage_dealt(pool: Pool, rolled: int, parry: int, cap: int) -> int:
    """Returns the damage of an attack that rolled this many successes. It is 0 for a miss."""
    if rolled <= parry:
        return 0
    return min(cap, rolled - parry + pool.bonus)


@dataclass(frozen=True)
class Strike:
    """An attack on one target with one weapon. Making one changes nothing until it is resolved."""

    play: InfinityPlay
    attacker: str
    target: str
    weapon: Weapon
    extras: tuple[Term, ...] = ()
    """The command adds these dice, or takes them away."""
    declared: int | None = None
    """The GM says that the target uses this many defence successes, whatever the target has asked for."""
    range_steps: int = 1
    """The attacker says that the target is this many range steps away. A board adds any more that it measures."""
    touch: bool = False
    willpower: bool = False
    point_blank: bool = False
    """The attacker says that the target is within 5 m. A board measures that instead."""
    called_shot_dice: int = 0
    """A called shot costs this many dice. A target who sees it coming gains as much dodge."""

    # The weapon.

    @property
    def nature(self) -> DamageProfile:
        """The facts about the damage that decide which of the target's guards work against it."""
        return DamageProfile(self.weapon.damage_type, self.weapon.qualities, self.weapon.piercing)

    @property
    def damage_cap(self) -> int:
        return weapon_stats.damage_cap(self.play[self.attacker], self.weapon)

    def blow(self, damage: int) -> Track:
        """Returns this much damage, as wounds of the weapon's kind."""
        return Track().plus(self.weapon.wound, damage)

    def rider(self) -> Rider | None:
        """Returns the condition that comes with the weapon's damage, if the campaign's library has it."""
        rider = self.weapon.rider
        if rider and self.play.ruleset.find_condition(rider.condition):
            return rider
        return None

    # The distance.

    @cached_property
    def aim(self) -> Aim | None:
        """What the board says of the line to the target, such as its length and cover. It is None without a board."""
        return targeting.aim(self.play, self.attacker, self.target)

    @property
    def steps_away(self) -> int:
        """The range steps to the target: as many as the attacker says, or more if the board measures more."""
        if self.aim is None or not self.weapon.ranged or not self.weapon.range:
            return self.range_steps
        return max(self.range_steps, ceil(self.aim.metres / self.weapon.range))

    def obstacle(self) -> RuleError | None:
        """Returns the reason why the board does not allow the attack, or None if it does."""
        if self.aim is None:
            return None
        most_steps = weapon_stats.most_range_steps(self.play[self.attacker], self.weapon)
        if self.aim.clear and self.weapon.ranged and self.steps_away > most_steps:
            return RuleError("beyond_range", name=self.weapon.name, most=most_steps)
        return self.aim.obstacle(self.weapon.ranged)

    def is_point_blank(self) -> bool:
        """Returns whether the target is within 5 m. Without a board, those who share a grapple or a zone are."""
        if self.aim is not None:
            return self.aim.metres <= POINT_BLANK_METRES
        if self.point_blank or self.target in holds.grapple_partners(self.play, self.attacker):
            return True
        zone = combatant_of(self.play, self.attacker).zone
        return zone is not None and zone == combatant_of(self.play, self.target).zone and self.range_steps == 1

    # The target's defence.

    @cached_property
    def _own_parry(self) -> int:
        """The part of `parry` that comes out of the target's own defence successes. By default they use them all."""
        if self.declared is not None:
            return self.declared
        available = defence.successes_left(self.play, self.target)
        asked_for = combatant_of(self.play, self.target).parry
        if asked_for is None:
            return available
        return min(available, asked_for)

    @cached_property
    def parry(self) -> int:
        """How many of the attack's successes the target cancels."""
        return self._own_parry + defence.successes_from_willpower(self.play, self.target)

    def high_speed(self) -> int:
        """Returns how much base and dodge defence the weapon's speed cuts.

        A gun cuts none at point blank, and none against a target in full defence who can see the shooter.
        """
        if self.weapon.form != "gun" or not self.weapon.high_speed:
            return self.weapon.high_speed
        in_full_defence = combatant_of(self.play, self.target).posture == "full_defence"
        if in_full_defence and not combatant_of(self.play, self.attacker).hidden:
            return 0
        if self.is_point_blank():
            return 0
        return self.weapon.high_speed

    def approach(self) -> Approach:
        """Returns the facts about this attack that change the target's defence. Psychic damage ignores armour."""
        is_psychic = self.play.ruleset.chapters.damage_types and self.weapon.damage_type == "psychic"
        telegraphed = self.called_shot_dice
        if combatant_of(self.play, self.attacker).hidden:
            telegraphed = 0
        return Approach(self.attacker, self.weapon.ranged, touch=self.touch or is_psychic, telegraphed=telegraphed)

    def defence(self) -> int:
        """Returns the defence that this attack meets."""
        piercing = self.weapon.piercing
        return defence.against(self.play, self.target, piercing, self.high_speed(), approach=self.approach())

    # The pool.

    def bare_pool(self) -> Pool:
        """Returns the part of the pool that is the same against any target."""
        prone = combatant_of(self.play, self.attacker).prone
        return weapon_pool(self.play[self.attacker], self.weapon, prone)

    def range_terms(self) -> list[Term]:
        """Returns the dice gained by aiming, and those that an archer who is too weak loses to distance."""
        terms = []
        steps = self.steps_away
        if self.weapon.ranged and steps <= MOST_AIMED_STEPS:
            terms.append(Term(label=WORDS["aim"], value=combatant_of(self.play, self.attacker).aim))
        if steps > 1 and weapon_stats.missing_strength(self.play[self.attacker], self.weapon):
            terms.append(Term(label=WORDS["too_weak_at_range"], value=-DICE_PER_RANGE_STEP * (steps - 1)))
        return terms

    def _board_terms(self) -> list[Term]:
        """Returns the dice that are lost to what the board shows: further distance, cover and darkness."""
        if self.aim is None:
            return []
        board_rules = self.play.ruleset.board
        further_steps = self.steps_away - self.range_steps
        terms = [Term(label=WORDS["range_steps"], value=-DICE_PER_RANGE_STEP * further_steps)]
        # The rules add cover to defence. Taking dice away comes to the same, and keeps it out of the target's secrets.
        if self.aim.cover:
            terms.append(Term(label=WORDS["in_cover"], value=board_rules.in_cover))
        if self.aim.dark:
            terms.append(Term(label=WORDS["in_the_dark"], value=board_rules.in_the_dark))
        return terms

    def _grapple_term(self) -> Term:
        """Returns the dice that an attacker who is held loses, which are the margin by which the holder won."""
        grip = 0
        if holds.holder_of(self.play, self.attacker):
            grip = combatant_of(self.play, self.attacker).grip
        return Term(label=WORDS["grappled"], value=-grip)

    def own_pool(self, bare_pool: Pool | None = None) -> Pool:
        """Returns the pool without anything that comes from another character's sheet or roll."""
        pool = bare_pool or self.bare_pool()
        pool = pools.with_willpower(self.play[self.attacker], pool, self.willpower)
        return pool.plus(*self.range_terms(), *self.extras, *self._board_terms())

    def pool(self, bare_pool: Pool | None = None, their_defence: int | None = None) -> Pool:
        """Returns the pool that is rolled. A caller that weighs many attacks can pass the parts that it has already."""
        if their_defence is None:
            their_defence = self.defence()
        defence_term = Term(label=WORDS["their_defence"], value=-their_defence)
        return self.own_pool(bare_pool).plus(self._grapple_term(), defence_term)

    # What the sender may know.

    def _involved_characters(self) -> list[InfinityCharacter]:
        """Returns everyone whose numbers go into the pool. A hold brings in its holder's roll."""
        character_ids = [self.attacker, self.target, holds.holder_of(self.play, self.attacker)]
        if combatant_of(self.play, self.target).blocking:
            character_ids.append(holds.holder_of(self.play, self.target))
        return [self.play[character_id] for character_id in character_ids if character_id]

    def is_known(self) -> bool:
        """Returns whether the sender may learn the size of the pool, which takes reading every sheet involved."""
        return all(self.play.by.reads(character) for character in self._involved_characters())

    def _half_known_odds(self) -> Odds:
        """Returns odds that show only the attacker's side of the pool, and no chance."""
        pool = self.own_pool()
        holder_id = holds.holder_of(self.play, self.attacker)
        if holder_id and self.play.by.reads(self.play[holder_id]):
            pool = pool.plus(self._grapple_term())
        return pool_odds.half_known_odds(pool)

    def odds(self) -> Odds:
        """Returns the odds of a hit, as far as the sender may know them."""
        obstacle = self.obstacle()
        if obstacle:
            caption = targeting.describe_obstacle(self.play, obstacle)
            return self._half_known_odds().model_copy(update={"caption": caption})
        if not self.is_known():
            return self._half_known_odds()

        needed = self.parry + 1
        caption = phrase(WORDS["needs_to_hit"], count=needed, cap=self.damage_cap)
        # Bonus successes add to the damage, but do not help to hit.
        pool = replace(self.pool(), bonus_successes=0)
        return pool_odds.odds_of(pool, needed, caption)

    # Making the attack.

    def resolve(self) -> int:
        """Rolls the attack and applies all that follows. Returns the damage, before anything reduces it."""
        play = self.play
        pool = self.pool()
        parry = self.parry
        pool_is_secret = not self.is_known()
        if pool_is_secret:
            # Refusing a wrong number of real dice would give the target's defence away.
            play.dice.take_any_number(sides=10)

        roll = pool.roll(play.dice)
        is_hit = roll.rolled > parry
        damage = damage_dealt(pool, roll.rolled, parry, self.damage_cap)
        self._log_roll(pool, roll, is_hit)
        play.result |= {"damage": damage, "wound": self.weapon.wound}
        # The attack used both sheets, so their earlier changes cannot be undone while it stands.
        play.relied_on |= {self.attacker, self.target}
        if pool_is_secret and play.dice.given is not None:
            self._log_real_dice(play.dice.given, needed=len(roll.dice))

        self._wear_down_defence(is_hit)
        self._use_up_aim_and_feint()
        tally(play, self.attacker, attacks=1, hits=is_hit)
        if damage:
            self.apply_hit(damage)
        return damage

    def _log_roll(self, pool: Pool, roll: PoolRoll, is_hit: bool) -> None:
        """Logs the roll, and answers the sender with as much of it as they may know."""
        details = pool.working(roll)
        details["botch"] = roll.botch
        if self.parry:
            details["notes"].append(phrase(WORDS["parried"], count=self.parry))
        if is_hit and roll.successes - self.parry > self.damage_cap:
            details["notes"].append(phrase(WORDS["capped"], cap=self.damage_cap))

        event = self.play.emit(
            "attacked",
            character=self.play[self.attacker],
            target=self.play[self.target],
            weapon=self.weapon.name,
            success=is_hit,
            verdict=WORDS["hit"] if is_hit else WORDS["miss"],
            details=details,
            details_of=self._involved_characters(),
        )
        self.play.answer(event, "pool", "successes", "success", "botch")

    def _log_real_dice(self, entered: int, needed: int) -> None:
        """Logs that real dice were fitted to the pool. Only those who read every sheet learn how many it needed."""
        self.play.emit(
            "dice_fitted",
            character=self.play[self.attacker],
            target=self.play[self.target],
            given=entered,
            details=real_dice_fit(entered, needed),
            details_of=self._involved_characters(),
        )

    def _wear_down_defence(self, is_hit: bool) -> None:
        """Spends the target's willpower and defence successes, and counts the attack. A melee hit spoils their aim."""
        play = self.play
        defender = combatant_of(play, self.target)
        if defence.will_spend_willpower(play, self.target):
            costs.change_willpower(play, self.target, -1)
            play.change_combatant(self.target, resolute=False)
        play.change_combatant(
            self.target, parried=defender.parried + self._own_parry, attacks_suffered=defender.attacks_suffered + 1
        )
        if is_hit and not self.weapon.ranged:
            play.change_combatant(self.target, aim=0)

    def _use_up_aim_and_feint(self) -> None:
        self.play.change_combatant(self.attacker, aim=0)
        if not self.weapon.ranged and combatant_of(self.play, self.attacker).feinted == self.target:
            self.play.change_combatant(self.attacker, feinted=None)

    def apply_hit(self, damage: int) -> None:
        """Deals the damage and the weapon's condition. The danger may offer the target a roll for the gene lock."""
        play = self.play
        target_before = play[self.target]
        tally(play, self.attacker, dealt=self._damage_for_summary(damage))
        through = health.damage(play, self.target, self.blow(damage), nature=self.nature)

        rider = self.rider()
        if rider and through:
            points = ailments.points_after_resisting(play, self.target, rider.condition, rider.points or through)
            health.afflict(play, self.target, rider.condition, points)
        genes.offer_rolls_after_harm(play, target_before, self.attacker)

    def _damage_for_summary(self, damage: int) -> int:
        """Returns the damage that the attacker is credited with: what lands, unless that gives a closed sheet away."""
        target = self.play[self.target]
        if target.open_to is not None:
            return damage
        outcome = health.work_out_blow(self.play, target, self.blow(damage), nature=self.nature)
        return outcome.landed.size


class Touch(Strike):
    """An attack that only hits or misses. It deals no damage, and the GM says what follows."""

    @property
    def damage_cap(self) -> int:
        return 0
