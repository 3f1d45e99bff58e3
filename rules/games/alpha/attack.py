"""An attack, from the roll to hit, location, damage and effects."""

from dataclasses import dataclass
from functools import cached_property

from rules.board import targeting
from rules.board.cells import Cell
from rules.board.targeting import Aim
from rules.core.effects import MOST_EFFECTS, Term, modifiers
from rules.core.text import Name, phrase, signed
from rules.core.time.effect_timing import add_effect
from rules.dice.odds import Odds
from rules.dice.results import Rolled
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.games.alpha import checks, health
from rules.games.alpha.actions import entry, stance_of
from rules.games.alpha.derived import protection
from rules.games.alpha.effects import AlphaEffectBody
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Location
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.games.alpha.state import AlphaPlay
from rules.tracker.order import tally

TORSO = Location(name=WORDS["torso"], threshold=1)


def weapons_of(character: AlphaCharacter, ruleset: AlphaRuleset) -> dict[str, Weapon]:
    return {**{weapon.id or "": weapon for weapon in character.sheet.weapons}, "unarmed": ruleset.unarmed}


def set_fired(play: AlphaPlay, character: str, weapon: Weapon, fired: int) -> None:
    weapons = (each.but(fired=fired) if each.id == weapon.id else each for each in play[character].sheet.weapons)
    play.change_sheet(character, weapons=tuple(weapons))


def damage_after(rolled: int, location: Location, armour: int) -> int:
    return max(0, rolled * location.multiplier - armour)


def effects_of_hit(weapon: Weapon, location: Location, natural: int) -> list[AlphaEffectBody]:
    triggered = weapon.trigger.effect if weapon.trigger and natural >= weapon.trigger.at else None
    return [effect for effect in (location.effect, triggered) if effect]


def obstacle(aim: Aim, weapon: Weapon) -> RuleError | None:
    if aim.clear and weapon.ranged and weapon.range and aim.metres > 2 * weapon.range:
        return RuleError("past_twice_the_range", weapon=weapon.name, most=2 * weapon.range)
    return aim.obstacle(weapon.ranged)


def situation(aim: Aim, weapon: Weapon, ruleset: AlphaRuleset) -> tuple[Term, ...]:
    is_far = weapon.ranged and weapon.range is not None and aim.metres > weapon.range
    holds = {"long_range": is_far, "in_cover": aim.cover, "in_the_dark": aim.dark}
    return tuple(Term(label=WORDS[name], value=getattr(ruleset.board, name)) for name in holds if holds[name])


@dataclass(frozen=True)
class Strike:
    play: AlphaPlay
    attacker: str
    target: str
    weapon: Weapon
    modifier: int = 0
    at: Cell | None = None
    """On a board, where the target was when this reaction was earned."""

    @cached_property
    def aim(self) -> Aim | None:
        return targeting.aim(self.play, self.attacker, self.target, self.at)

    def obstacle(self) -> RuleError | None:
        return obstacle(self.aim, self.weapon) if self.aim else None

    def situation(self) -> tuple[Term, ...]:
        return situation(self.aim, self.weapon, self.play.ruleset) if self.aim else ()

    def own_side(self) -> checks.Check:
        stance = stance_of(self.play, self.attacker)
        check = checks.prepare(self.play[self.attacker], "attack", self.weapon.stat, self.modifier)
        return check.plus(Term(label=stance.name, value=stance.attack))

    def exposure(self) -> tuple[Term, ...]:
        target, stance = self.play[self.target], stance_of(self.play, self.target)
        return (
            Term(label=phrase(WORDS["their_stance"], stance=stance.name), value=stance.incoming_attack),
            *modifiers(target.effects, "incoming_attack"),
            checks.against(target, "AGI"),
        )

    def check(self) -> checks.Check:
        return self.own_side().plus(*self.situation(), *self.exposure())

    def odds(self) -> Odds:
        in_the_way = self.obstacle()
        if self.play.by.reads(self.play[self.target]) and not in_the_way:
            return checks.odds(self.check())
        known = checks.half_known_odds(self.own_side().plus(*self.situation()))
        return (
            known.model_copy(update={"caption": targeting.describe_obstacle(self.play, in_the_way)})
            if in_the_way
            else known
        )

    def location(self, natural: int) -> str:
        declared, known = entry(self.play, self.attacker).declared, {**self.play.ruleset.locations, "torso": TORSO}
        wanted = declared.locations if declared and declared.locations is not None else tuple(known)
        lowered = stance_of(self.play, self.attacker).thresholds
        return next((key for key in wanted if key in known and natural >= known[key].threshold + lowered), "torso")

    def resolve(self, code: str, hit: bool | None = None, location: str | None = None) -> None:
        """`hit` and `location` are the GM's word over the dice."""
        play, check = self.play, self.check()
        natural, dice = check.roll(play.dice)
        success = check.succeeds(natural) if hit is None else hit
        damage = self._roll_damage(success)
        play.relied_on |= {self.attacker, self.target}
        event = play.emit(
            code,
            character=play[self.attacker],
            target=play[self.target],
            weapon=self.weapon.name,
            dice=dice,
            median=natural,
            success=success,
            verdict=WORDS["hit" if success else "miss"],
            details={"terms": check.terms, "total": check.total(natural)},
        )
        play.answer(event, "total", "median", "success")
        self._use_weapon()
        tally(play, self.attacker, attacks=1, hits=success)
        if success and damage:
            self._land(natural, location or self.location(natural), damage)
            for name in check.triggered(natural):
                play.emit("triggered", character=play[self.attacker], name=name, only=play[self.attacker].open_to)
        else:
            play.result |= {"location": None, "damage": 0}

    def _roll_damage(self, success: bool) -> Rolled | None:
        play = self.play
        if not play.by.reads(play[self.target]):
            # Faces refused only on a hit would let a player test a foe's defence without leaving a trace.
            if not play.dice.exhausted and play.dice is not play.server_dice:
                return roll_formula(self.weapon.damage, play.dice)
            return roll_formula(self.weapon.damage, play.server_dice) if success else None
        if success:
            return roll_formula(self.weapon.damage, play.dice)
        play.dice.ignore_rest()
        return None

    def _use_weapon(self) -> None:
        play, weapon = self.play, self.weapon
        if weapon.shots_left:
            set_fired(play, self.attacker, weapon, weapon.fired + 1)
        if not (weapon.ranged or self.aim) and self.target not in play.fight.engaged_with(self.attacker):
            play.change_fight(engaged=(*play.fight.engaged, (self.attacker, self.target)))

    def _land(self, natural: int, key: str, rolled: Rolled) -> None:
        play, location = self.play, self.play.ruleset.locations.get(key, TORSO)
        armour = protection(play[self.target])
        damage = damage_after(rolled.total, location, armour)
        working: list[Name] = [phrase(WORDS["rolled_as"], dice=self.weapon.damage.upper(), total=rolled.total)]
        working += [f"× {location.multiplier}"] * (location.multiplier > 1)
        working += [phrase(WORDS["adjusts"], name=WORDS["armour"], by=signed(-armour))] * (armour > 0)
        details = {"working": working, "faces": [die.face for die in rolled.dice]}
        play.emit("landed", character=play[self.attacker], target=play[self.target], at=location.name, details=details)
        lost = health.damage(play, self.target, damage)
        tally(play, self.attacker, dealt=health.announced_damage(play[self.target], damage, lost))
        for effect in effects_of_hit(self.weapon, location, natural):
            if len(play[self.target].effects) < MOST_EFFECTS:
                add_effect(play, self.target, effect.but(public=True))
        play.result |= {"location": key, "damage": damage}
