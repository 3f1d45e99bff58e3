"""This module plays Alpha's turns in a forecast.

Nobody takes a stance. Each fighter attacks with their best loaded weapon, and is out at 0 HP. A forecast plays many
fights, so every question to the rules goes through `ask`, which keeps the answer for as long as the fighter's effects
are the same.
"""

from collections.abc import Sequence
from functools import cache, partial
from random import Random

from rules.core.effects import MOST_EFFECTS, total
from rules.core.time.effect_timing import add_effect
from rules.dice.rolling import roll_formula
from rules.games.alpha import derived
from rules.games.alpha.combat import actions, attack, locations, weapons
from rules.games.alpha.effects import AlphaEffect
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.games.alpha.state import AlphaEncounter
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import Fighter, FighterState, Skirmish, UnrecordedDice

SAMPLE_ROLLS = 200
BEST = 0
"""This is the index of a fighter's best weapon."""


@cache
def _sampled_damage(formula: str) -> int:
    """Returns the sum of many rolls of a formula, by which weapons are ranked. It is the same every time."""
    dice = UnrecordedDice(Random(0))
    return sum(roll_formula(formula, dice).total for _ in range(SAMPLE_ROLLS))


class AlphaFighter(Fighter[AlphaCharacter]):
    """A fighter counts their own damage and shots. If those were in the state, no state would come up twice."""

    def __init__(self, state: FighterState[AlphaCharacter], side: str, unarmed: Weapon) -> None:
        super().__init__(state, side)
        sheet = state.character.sheet
        self.damage = sheet.damage
        carried = sheet.weapons or (unarmed,)
        self.weapons = sorted(carried, key=lambda weapon: _sampled_damage(weapon.damage), reverse=True)
        self.shots_left = [weapon.shots_left for weapon in self.weapons]
        """Each weapon has its count at the same index. The count is None if the weapon needs no loading."""

    def best_loaded_weapon(self) -> int | None:
        """Returns the index of the best weapon that can attack now, or None if all are empty."""
        for index, shots_left in enumerate(self.shots_left):
            if shots_left != 0:
                return index
        return None

    def reload_best_weapon(self) -> None:
        self.shots_left[BEST] = self.weapons[BEST].shots


class AlphaSkirmish(Skirmish[AlphaFighter]):
    """This skirmish plays the fights of one Alpha encounter."""

    play: QuietPlay[AlphaCharacter, AlphaRuleset, AlphaEncounter]

    def muster(self, state: FighterState[AlphaCharacter], side: str) -> AlphaFighter:
        return AlphaFighter(state, side, self.play.ruleset.unarmed)

    def settle(self, fighter: AlphaFighter) -> None:
        """Keeps a fighter's damage between 0 and their maximum HP, and puts them down if it is at the maximum."""
        most_hp = self.ask(fighter, "HP", lambda: derived.value(fighter.state.character, self.play.ruleset, "HP"))
        fighter.damage = max(0, min(fighter.damage, most_hp))
        fighter.down = fighter.damage >= most_hp

    def fire(self, fighter: AlphaFighter, moment: str, effects: Sequence[AlphaEffect]) -> None:
        """Rolls the damage and healing of the effects that act at this moment. Stress does not decide a fight."""
        for effect in effects:
            if effect.fire is None or effect.fire.when != moment:
                continue
            if effect.fire.damage:
                fighter.damage += max(0, roll_formula(effect.fire.damage, self.dice).total)
                self.settle(fighter)
            if effect.fire.heal:
                fighter.damage -= max(0, roll_formula(effect.fire.heal, self.dice).total)
                self.settle(fighter)

    def end_round(self, fighter: AlphaFighter) -> None:
        self.fire(fighter, "round_end", fighter.state.character.effects)

    def take_turn(self, fighter: AlphaFighter, everyone: Sequence[AlphaFighter]) -> None:
        """Spends each main action on an attack, or on reloading if every weapon is empty."""
        if fighter.down:
            return
        actions_left = self.ask(fighter, "actions", lambda: actions.all_actions_left(self.play, fighter.id))
        minor_actions = actions_left["minor"]
        for _ in range(actions_left["main"]):
            target = self.target(fighter, everyone)
            if target is None:
                return
            if fighter.shots_left[BEST] == 0 and fighter.weapons[BEST].reload == "minor" and minor_actions:
                fighter.reload_best_weapon()
                minor_actions -= 1
            weapon_index = fighter.best_loaded_weapon()
            if weapon_index is None:
                fighter.reload_best_weapon()
            else:
                self._attack(fighter, weapon_index, target)

    def _attack(self, fighter: AlphaFighter, weapon_index: int, target: AlphaFighter) -> None:
        weapon = fighter.weapons[weapon_index]
        shots_left = fighter.shots_left[weapon_index]
        if shots_left:
            fighter.shots_left[weapon_index] = shots_left - 1

        play = self.play
        check = self.ask(fighter, ("check", weapon_index), lambda: attack.attacker_check(play, fighter.id, weapon))
        target_modifier = self.ask(target, "defence", lambda: total(attack.target_terms(play, target.id)))
        natural = check.natural(self.dice.roll(check.throw.count, check.sides))
        if check.succeeds(natural + target_modifier):
            self._land_hit(fighter, weapon, natural, target)

    def _land_hit(self, fighter: AlphaFighter, weapon: Weapon, natural: int, target: AlphaFighter) -> None:
        play = self.play
        location_key = self.ask(
            fighter, ("location", natural), lambda: attack.location_hit_by(play, fighter.id, natural)
        )
        location = locations.location_named(play.ruleset, location_key)
        protection = self.ask(target, "protection", lambda: derived.protection(target.state.character))
        rolled = roll_formula(weapon.damage, self.dice).total
        target.damage += weapons.damage_of_hit(rolled, location, protection)
        self.settle(target)

        for effect in weapons.effects_of_hit(weapon, location, natural):
            if not target.down and len(target.state.character.effects) < MOST_EFFECTS:
                # An effect cannot be hashed. It lives as long as the skirmish does, so its identity serves as a key.
                self.change(target, id(effect), partial(add_effect, play, target.id, effect))
