"""Alpha in a forecast: no stance, the best loaded weapon, and out at 0 HP."""

from collections.abc import Sequence
from functools import cache
from random import Random

from rules.core.effects import MOST_EFFECTS, total
from rules.core.time.effect_timing import add_effect
from rules.dice.rolling import roll_formula
from rules.games.alpha import actions, derived
from rules.games.alpha.attack import TORSO, Strike, damage_after, effects_of_hit
from rules.games.alpha.checks import Check
from rules.games.alpha.effects import AlphaEffect
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.games.alpha.state import AlphaEncounter
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import Fighter, FighterState, Skirmish, UnrecordedDice


@cache
def _usual_damage(formula: str) -> int:
    dice = UnrecordedDice(Random(0))
    return sum(roll_formula(formula, dice).total for _ in range(200))


class AlphaFighter(Fighter[AlphaCharacter]):
    """Damage and shots are kept beside the state, which would otherwise seldom come up twice."""

    def __init__(self, state: FighterState[AlphaCharacter], side: str, fists: Weapon) -> None:
        super().__init__(state, side)
        self.damage = state.character.sheet.damage
        self.weapons = sorted(state.character.sheet.weapons or [fists], key=lambda each: -_usual_damage(each.damage))
        self.shots = [each.shots_left for each in self.weapons]


class AlphaSkirmish(Skirmish[AlphaFighter]):
    play: QuietPlay[AlphaCharacter, AlphaRuleset, AlphaEncounter]

    def muster(self, state: FighterState[AlphaCharacter], side: str) -> AlphaFighter:
        return AlphaFighter(state, side, self.play.ruleset.unarmed)

    def settle(self, fighter: AlphaFighter) -> None:
        most = self.ask(fighter, "HP", lambda: derived.value(fighter.state.character, "HP"))
        fighter.damage = max(0, min(fighter.damage, most))
        fighter.down = fighter.damage >= most

    def fire(self, fighter: AlphaFighter, moment: str, effects: Sequence[AlphaEffect]) -> None:
        for effect in effects:
            if effect.fire and effect.fire.when == moment:
                for formula, sign in ((effect.fire.damage, 1), (effect.fire.heal, -1)):
                    fighter.damage += sign * max(0, roll_formula(formula, self.dice).total) if formula else 0
                    self.settle(fighter)

    def end_round(self, fighter: AlphaFighter) -> None:
        self.fire(fighter, "round_end", fighter.state.character.effects)

    def take_turn(self, fighter: AlphaFighter, everyone: Sequence[AlphaFighter]) -> None:
        if fighter.down:
            return
        main, minor = self.ask(
            fighter,
            "actions",
            lambda: [actions.actions_left(self.play, fighter.id, kind) for kind in ("main", "minor")],
        )
        best = fighter.weapons[0]
        for _ in range(main):
            if (target := self.target(fighter, everyone)) is None:
                return
            if fighter.shots[0] == 0 and best.reload == "minor" and minor:
                fighter.shots[0], minor = best.shots, minor - 1
            loaded = next((n for n, left in enumerate(fighter.shots) if left != 0), None)
            if loaded is None:
                fighter.shots[0] = best.shots
            else:
                self._attack(fighter, loaded, target)

    def _attack(self, fighter: AlphaFighter, chosen: int, target: AlphaFighter) -> None:
        weapon, left = fighter.weapons[chosen], fighter.shots[chosen]
        strike = Strike(self.play, fighter.id, target.id, weapon)
        fighter.shots[chosen] = left and left - 1
        check: Check = self.ask(fighter, ("check", chosen), strike.own_side)
        exposure, armour = self.ask(
            target, "defence", lambda: (total(strike.exposure()), derived.protection(target.state.character))
        )
        natural = check.natural(self.dice.roll(check.throw.count, check.sides))
        if not check.succeeds(natural + exposure):
            return
        key = self.ask(fighter, ("location", natural), lambda: strike.location(natural))
        location = self.play.ruleset.locations.get(key, TORSO)
        target.damage += damage_after(roll_formula(weapon.damage, self.dice).total, location, armour)
        self.settle(target)
        for effect in effects_of_hit(weapon, location, natural):
            if not target.down and len(target.state.character.effects) < MOST_EFFECTS:
                self.change(target, id(effect), lambda effect=effect: add_effect(self.play, target.id, effect))  # type: ignore[misc]
