"""This module resolves an attack: the roll to hit, the location, the damage and the effects.

An attack is a one-sided check of the weapon's stat against the target's agility bonus. Its terms come from the
attacker, from the board if there is one, and from the target.
"""

from dataclasses import dataclass
from functools import cached_property

from rules.board import targeting
from rules.board.cells import Cell
from rules.board.targeting import Aim
from rules.core.effects import MOST_EFFECTS, Term, modifiers
from rules.core.remembered import remembered
from rules.core.text import Name, phrase, signed
from rules.core.time.effect_timing import add_effect
from rules.dice.odds import Odds
from rules.dice.results import Rolled
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.games.alpha import derived, health
from rules.games.alpha.checks.odds import half_known_odds, odds_of
from rules.games.alpha.checks.prepared import PreparedCheck, opponent_term, prepare
from rules.games.alpha.combat import locations, weapons
from rules.games.alpha.combat.stances import stance_in, stance_of
from rules.games.alpha.ruleset import WORDS, Location, Stance
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.games.alpha.state import AlphaPlay, combatant_of
from rules.tracker.order import tally


def attacker_check(play: AlphaPlay, attacker_id: str, weapon: Weapon, modifier: int = 0) -> PreparedCheck:
    """Returns the attacker's own side of an attack, which is the same against every target."""
    stance = stance_of(play, attacker_id)
    check = prepare(play[attacker_id], play.ruleset, "attack", weapon.stat, modifier)
    return check.plus(Term(label=stance.name, value=stance.attack))


@remembered
def _term_for_target_stance(stance: Stance) -> Term:
    return Term(label=phrase(WORDS["their_stance"], stance=stance.name), value=stance.incoming_attack)


@remembered
def _terms_for_target_sheet(target: AlphaCharacter) -> tuple[Term, ...]:
    return (*modifiers(target.effects, "incoming_attack"), opponent_term(target, "AGI"))


def target_terms(play: AlphaPlay, target_id: str) -> tuple[Term, ...]:
    """Returns what a target's stance, effects and agility add to every attack on them."""
    stance = stance_of(play, target_id)
    return (_term_for_target_stance(stance), *_terms_for_target_sheet(play[target_id]))


def location_hit_by(play: AlphaPlay, attacker_id: str, natural: int) -> str:
    """Returns the key of the location on which a hit lands, by what the attacker declared for this round."""
    declared = combatant_of(play, attacker_id).declared
    return locations.location_hit(play.ruleset, declared, stance_in(play.ruleset, declared), natural)


@dataclass(frozen=True)
class Strike:
    """A strike is one attack with one weapon, whether it is a main action or a reaction."""

    play: AlphaPlay
    attacker_id: str
    target_id: str
    weapon: Weapon
    modifier: int = 0
    target_cell: Cell | None = None
    """For a reaction on a board, this is where the target was when the reaction was earned."""

    @cached_property
    def aim(self) -> Aim | None:
        """Returns how the two stand to each other on the board, or None if the fight has no board."""
        return targeting.aim(self.play, self.attacker_id, self.target_id, self.target_cell)

    def obstacle(self) -> RuleError | None:
        """Returns the error that says why the board does not allow this attack, or None if nothing is in the way."""
        return weapons.board_obstacle(self.aim, self.weapon)

    def _check_without_target(self) -> PreparedCheck:
        """Returns the check with only those terms that give away nothing of the target's sheet."""
        check = attacker_check(self.play, self.attacker_id, self.weapon, self.modifier)
        return check.plus(*weapons.board_terms(self.aim, self.weapon, self.play.ruleset))

    def _whole_check(self) -> PreparedCheck:
        return self._check_without_target().plus(*target_terms(self.play, self.target_id))

    def odds(self) -> Odds:
        """Returns the odds of a hit. They have no chance if the attack is blocked, or the target's sheet is closed."""
        obstacle = self.obstacle()
        if obstacle is not None:
            odds = half_known_odds(self._check_without_target())
            return odds.model_copy(update={"caption": targeting.describe_obstacle(self.play, obstacle)})
        if not self.play.by.reads(self.play[self.target_id]):
            return half_known_odds(self._check_without_target())
        return odds_of(self._whole_check())

    def resolve(self, event_code: str, forced_hit: bool | None, forced_location: str | None) -> None:
        """Rolls the attack, logs it under `event_code`, and applies a hit.

        The GM may overrule the dice on whether it hits, and on where.
        """
        play = self.play
        check = self._whole_check()
        natural, shown_dice = check.roll(play.dice)
        is_hit = check.succeeds(natural) if forced_hit is None else forced_hit
        damage_roll = self._roll_damage(is_hit)

        # The attack used both sheets, so their earlier changes cannot be undone while it stands.
        play.relied_on |= {self.attacker_id, self.target_id}
        event = play.emit(
            event_code,
            character=play[self.attacker_id],
            target=play[self.target_id],
            weapon=self.weapon.name,
            dice=shown_dice,
            median=natural,
            success=is_hit,
            verdict=WORDS["hit"] if is_hit else WORDS["miss"],
            details={"terms": check.terms, "total": check.total(natural)},
        )
        play.answer(event, "total", "median", "success")
        self._use_a_shot()
        self._engage()
        tally(play, self.attacker_id, attacks=1, hits=int(is_hit))

        if not is_hit or damage_roll is None:
            play.result |= {"location": None, "damage": 0}
            return
        location_key = forced_location or location_hit_by(play, self.attacker_id, natural)
        self._land(natural, location_key, damage_roll)
        attacker = play[self.attacker_id]
        for name in check.triggered(natural):
            play.emit("triggered", character=attacker, name=name, only=attacker.open_to)

    def _roll_damage(self, is_hit: bool) -> Rolled | None:
        """Returns the weapon's damage roll. After a miss there is usually none."""
        play = self.play
        if play.by.reads(play[self.target_id]):
            if is_hit:
                return roll_formula(self.weapon.damage, play.dice)
            play.dice.ignore_rest()
            return None

        # The target's sheet is closed. If typed faces were refused only on a hit, a player could test the foe's
        # defence without leaving a trace. So typed faces are read on a miss too, and the server rolls if none are left.
        has_typed_faces_left = not play.dice.exhausted and play.dice is not play.server_dice
        if has_typed_faces_left:
            return roll_formula(self.weapon.damage, play.dice)
        if is_hit:
            return roll_formula(self.weapon.damage, play.server_dice)
        return None

    def _use_a_shot(self) -> None:
        if self.weapon.shots_left:
            weapons.set_shots_fired(self.play, self.attacker_id, self.weapon, self.weapon.fired + 1)

    def _engage(self) -> None:
        """Engages the two after a melee attack, hit or miss. On a board their cells decide that instead."""
        if self.weapon.ranged or self.aim is not None:
            return
        fight = self.play.fight
        if self.target_id not in fight.engaged_with(self.attacker_id):
            self.play.change_fight(engaged=(*fight.engaged, (self.attacker_id, self.target_id)))

    def _land(self, natural: int, location_key: str, damage_roll: Rolled) -> None:
        """Deals a hit's damage, and puts its effects on the target."""
        play = self.play
        location = locations.location_named(play.ruleset, location_key)
        protection = derived.protection(play[self.target_id])
        damage = weapons.damage_of_hit(damage_roll.total, location, protection)
        details = {
            "working": self._describe_damage(damage_roll, location, protection),
            "faces": [die.face for die in damage_roll.dice],
        }
        play.emit(
            "landed", character=play[self.attacker_id], target=play[self.target_id], at=location.name, details=details
        )

        hp_lost = health.damage(play, self.target_id, damage)
        tally(play, self.attacker_id, dealt=health.announced_damage(play[self.target_id], damage, hp_lost))
        for effect in weapons.effects_of_hit(self.weapon, location, natural):
            # The hit still counts on a target who has no room for another effect.
            if len(play[self.target_id].effects) < MOST_EFFECTS:
                add_effect(play, self.target_id, effect.but(public=True))
        play.result |= {"location": location_key, "damage": damage}

    def _describe_damage(self, damage_roll: Rolled, location: Location, protection: int) -> list[Name]:
        """Returns the steps of the sum for the log, such as "1D8 gives 5", "× 2" and "Armour −1"."""
        steps: list[Name] = [phrase(WORDS["rolled_as"], dice=self.weapon.damage.upper(), total=damage_roll.total)]
        if location.multiplier > 1:
            steps.append(f"× {location.multiplier}")
        if protection > 0:
            steps.append(phrase(WORDS["adjusts"], name=WORDS["armour"], by=signed(-protection)))
        return steps
