"""How this game is played in a forecast, which runs a fight many times to estimate who will win.

Everyone attacks with their best weapon that costs no energy, and spends no willpower. Whoever is unconscious is out.

The real rules are too slow to run on every turn, so their answers are remembered for each state of a character.
`ask(fighter, key, question)` returns the answer that is remembered under the key, and calls `question` only if there is
none. `change(fighter, key, rule)` does the same for a rule that changes the character. Dice are rolled outside both.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rules.core.effects import Term
from rules.games.infinity.chapters import ailments
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.checks.pools import pool_for
from rules.games.infinity.combat.attack import Strike, damage_dealt
from rules.games.infinity.combat.defence import successes_left
from rules.games.infinity.combat.weapon_stats import damage_cap
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import BLEEDING
from rules.games.infinity.sheet.rows import Weapon
from rules.games.infinity.state import InfinityEncounter
from rules.games.infinity.words import WORDS
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import Fighter, FighterState, Skirmish

DICE_PER_SUCCESS = 3
"""One success is worth about this many dice."""


class ForecastStrike(Strike):
    """An attack in a forecast, which knows no distances."""

    def is_point_blank(self) -> bool:
        return False


class ReadyWeapon(NamedTuple):
    """A weapon, with its pool before the target's defence and its damage cap."""

    weapon: Weapon
    pool: Pool
    cap: int


class InfinityFighter(Fighter[InfinityCharacter]):
    """A character in one run of a fight, with the counters that change from turn to turn."""

    flat_footed = True
    parried = 0
    attacks_suffered = 0
    status = "ok"


class InfinitySkirmish(Skirmish[InfinityFighter]):
    """Plays this game's turns and rounds in a forecast."""

    play: QuietPlay[InfinityCharacter, InfinityRuleset, InfinityEncounter]

    def muster(self, state: FighterState[InfinityCharacter], side: str) -> InfinityFighter:
        return InfinityFighter(state, side)

    def settle(self, fighter: InfinityFighter) -> None:
        """Updates the fighter's status, and whether they are down. A round bought with willpower does not count."""
        character = fighter.state.character
        fighter.status = self.ask(fighter, "status", lambda: vitals.status_of(character))
        fighter.down = not self.ask(fighter, "up", lambda: vitals.is_conscious(character.but(awake=False)))

    def end_round(self, fighter: InfinityFighter) -> None:
        """Restores the defence that attacks wore down, and lets frost thaw and fast healing work."""
        fighter.attacks_suffered = 0
        character = fighter.state.character
        if character.boons or character.sheet.conditions:
            self.change(fighter, "end_round", lambda: health.end_round(self.play, fighter.id))

    def take_turn(self, fighter: InfinityFighter, everyone: Sequence[InfinityFighter]) -> None:
        """Plays one turn: bleeding may clot, the fighter attacks if they can, and then their conditions hurt them."""
        fighter.flat_footed = False
        fighter.parried = 0
        character = fighter.state.character
        # The fallen stay down unless a boon heals them, so only then is it worth following their conditions.
        conditions_matter = character.sheet.conditions and (character.boons or not fighter.down)

        if conditions_matter:
            self._clot(fighter)
        if self._may_attack(fighter):
            target = self.target(fighter, everyone)
            if target and self._stays_conscious(fighter):
                self._attack(fighter, target)
        if conditions_matter:
            self.change(fighter, "conditions", lambda: health.suffer_conditions(self.play, fighter.id))

    def _may_attack(self, fighter: InfinityFighter) -> bool:
        character = fighter.state.character
        if fighter.down or character.sheet.object:
            return False
        return "standard" not in self.ask(fighter, "lost actions", lambda: ailments.lost_actions(character))

    def _roll_stamina(self, fighter: InfinityFighter) -> int:
        pool = self.ask(fighter, "stamina", lambda: pool_for(fighter.state.character, "stamina", None))
        return pool.count_with_bonus(self.dice)

    def _clot(self, fighter: InfinityFighter) -> None:
        """Rolls Stamina for a fighter who is bleeding. Each success takes off a point."""
        if self.ask(fighter, "bleeds", lambda: conditions.may_clot(fighter.state.character)):
            points = self._roll_stamina(fighter)
            self.change(fighter, ("clot", points), lambda: conditions.ease(self.play, fighter.id, BLEEDING, points))

    def _stays_conscious(self, fighter: InfinityFighter) -> bool:
        """Rolls Stamina for a fighter who is reeling, and returns False if they faint."""
        if fighter.status == "reeling" and not self._roll_stamina(fighter):
            self.change(fighter, "faint", lambda: self.play.change_sheet(fighter.id, unconscious=True))
        return not fighter.down

    def _best_weapon(self, fighter: InfinityFighter) -> ReadyWeapon:
        """Returns the free weapon that rolls the most successes. A fighter who has none fights unarmed."""
        character = fighter.state.character
        free_weapons = [weapon for weapon in character.sheet.weapons if not weapon.cost]
        if not free_weapons:
            free_weapons = [self.play.ruleset.unarmed]

        choices = []
        for weapon in free_weapons:
            # The attacker's own pool is the same against anyone, so they can stand in for the target.
            pool = Strike(self.play, fighter.id, fighter.id, weapon).own_pool()
            choices.append(ReadyWeapon(weapon, pool, damage_cap(character, weapon)))
        return max(choices, key=lambda choice: choice.pool.size - DICE_PER_SUCCESS * choice.pool.lost)

    def _work_out_defence(self, strike: Strike, target: InfinityFighter) -> tuple[int, int]:
        """Returns the defence that the strike meets, and the defence successes that the target has each round."""
        self.play.change_combatant(target.id, flat_footed=target.flat_footed, attacks_suffered=target.attacks_suffered)
        return strike.defence(), successes_left(self.play, target.id)

    def _attack(self, fighter: InfinityFighter, target: InfinityFighter) -> None:
        """Rolls one attack, and applies it if it hits."""
        weapon, own_pool, cap = self.ask(fighter, "weapon", lambda: self._best_weapon(fighter))
        strike = ForecastStrike(self.play, fighter.id, target.id, weapon)

        defence_key = (
            "defence",
            weapon.piercing,
            weapon.high_speed,
            weapon.damage_type,
            target.flat_footed,
            target.attacks_suffered,
        )
        defence, defence_successes = self.ask(target, defence_key, lambda: self._work_out_defence(strike, target))
        target.attacks_suffered += 1
        # A target uses all their remaining defence successes on the first attack that comes.
        parry = max(0, defence_successes - target.parried)
        target.parried += parry

        # The pool depends only on the defence, so that number alone is its key.
        pool = self.ask(fighter, defence, lambda: own_pool.plus(Term(label=WORDS["their_defence"], value=-defence)))
        damage = damage_dealt(pool, pool.count(self.dice), parry, cap)
        if damage:
            self._hit(strike, target, damage)

    def _hit(self, strike: Strike, target: InfinityFighter, damage: int) -> None:
        """Deals the damage, and then the weapon's condition if any damage gets past temporary HP."""
        blow_key = (damage, strike.weapon.wound, strike.nature)
        rider = strike.rider()
        through = 0
        if rider:
            through = self.ask(target, ("through", blow_key), lambda: self._damage_through(strike, damage))
        self.change(
            target, blow_key, lambda: health.damage(self.play, target.id, strike.blow(damage), nature=strike.nature)
        )
        if rider and through:
            self._afflict(target, rider.condition, rider.points or through)

    def _damage_through(self, strike: Strike, damage: int) -> int:
        """Returns how much of the damage would get past the target's temporary HP."""
        target = self.play[strike.target]
        return health.work_out_blow(self.play, target, strike.blow(damage), nature=strike.nature).through

    def _afflict(self, victim: InfinityFighter, kind: str, points: int) -> None:
        """Gives the victim points of a condition, less the successes of any roll that they have against it."""
        pool = self.ask(victim, ("resisting", kind), lambda: ailments.resistance_pool(self.play, victim.id, kind))
        if pool:
            points -= pool.count_with_bonus(self.dice)
        if points > 0:
            self.change(victim, ("afflict", kind, points), lambda: health.afflict(self.play, victim.id, kind, points))
