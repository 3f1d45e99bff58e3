"""Attacks, defences and the other actions of a fight."""

from typing import Annotated, Literal

from pydantic import Field

from rules.board import targeting
from rules.board.fields import GivenCell
from rules.board.movement import Way
from rules.core.base import Key, Label, Level, Line, Score, Typed
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.effects import Term
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.dice.odds import Odds
from rules.errors import InvalidError, RuleError
from rules.games.infinity import actions, conditions, costs, defence, derived, health, holds, movement
from rules.games.infinity.attack import MOST_AIM, Strike, Touch, reach, traits_of, weapons_of
from rules.games.infinity.chapters import manoeuvres
from rules.games.infinity.chapters.manoeuvres import Mark
from rules.games.infinity.commands.checks import specialty_term
from rules.games.infinity.sheet import Burst, Weapon
from rules.games.infinity.state import Action, InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.games.infinity.wounds import Track
from rules.tracker.commands.places import check_reach, check_zone


class Attack(EncounterCommand, Rolls):
    """A standard action. Against a sheet that the sender may not read, any number of `faces` is taken."""

    type: Literal["attack"] = "attack"
    character: CharacterId
    target: CharacterId
    weapon: Key = Field("unarmed", description="A row of the sheet's weapons.")
    range_steps: Annotated[int, Field(ge=1, le=100), Typed] = 1
    all_out: bool = False
    willpower: bool = False
    specialty: Key | None = None
    modifier: Score = 0
    defence_successes: Level | None = Field(None, description="GM only: instead of what the defender has declared.")
    charge: Level = Field(0, description="The metres of a straight run at the target. It takes the move action too.")
    touch: bool = Field(False, description="Only to touch: past armour, shield and natural defence, for no damage.")
    called_shot: Mark | None = None
    burst: Burst | None = None
    cover: Annotated[int, Field(ge=0, le=8), Typed] = Field(0, description="2, 4 or 8, besides any on a board.")
    point_blank: bool = Field(False, description="Without a board: within 5 m, where a gun has no high speed.")

    def charging(self, play: InfinityPlay) -> int:
        """Returns the dice that a charge gains, which is also the defence that it gives up."""
        if not self.charge:
            return 0
        attacker = play[self.character]
        run = derived.value(attacker, "speed")
        if play.fight.is_surprise:
            run //= 2
        strength = derived.attribute(attacker, "strength")
        return min(self.charge, run, strength, defence.spare_for_a_charge(play, self.character))

    def _check_body(self, play: InfinityPlay, weapon: Weapon) -> None:
        """Refuses what the attacker is in no state or position to do."""
        attacker = play[self.character]
        if self.charge or self.all_out:
            play.limit(not conditions.is_fatigued(attacker), "too_tired", character=attacker.name)
        if self.charge:
            play.limit(not self.all_out, "charge_or_all_out")
            play.limit(not holds.grappling(play, self.character), "in_a_grapple", character=attacker.name)
        if weapon.form == "bow":
            play.limit(not actions.entry(play, self.character).prone, "no_bow_lying_down")

    def manoeuvring(self, play: InfinityPlay, weapon: Weapon) -> list[Term]:
        if not (self.charge or self.touch or self.called_shot or self.burst or self.cover):
            return []
        manoeuvres.check_on(play)
        play.limit(not (self.charge and weapon.ranged), "charge_in_melee")
        play.limit(weapon.ranged or not self.cover, "cover_at_range")
        play.limit(self.burst in (None, *weapon.bursts), "no_such_burst", name=weapon.name)
        terms = [Term(label=WORDS["charge"], value=self.charging(play)), Term(label=WORDS["cover"], value=-self.cover)]
        if self.called_shot:
            terms.append(Term(label=WORDS[self.called_shot], value=manoeuvres.CALLED_SHOTS[self.called_shot].dice))
        if self.burst:
            terms.append(Term(label=WORDS[self.burst], value=manoeuvres.BURSTS[self.burst][0]))
        return terms

    def strike(self, play: InfinityPlay) -> Strike:
        if self.target == self.character:
            raise RuleError("attack_self")
        if self.defence_successes is not None:
            play.check_gm()
        attacker = play[self.character]
        weapon = pick(weapons_of(attacker, play.ruleset), self.weapon, "weapon")
        play.limit(not (self.all_out and weapon.ranged), "all_out_in_melee")
        self._check_body(play, weapon)
        if weapon.ranged:
            furthest = reach(attacker, weapon)
            play.limit(self.range_steps <= furthest, "beyond_range", name=weapon.name, most=furthest)
        extras = (
            specialty_term(attacker, self.specialty, traits_of(weapon)[1]),
            Term(label=WORDS["all_out"], value=2 * self.all_out),
            Term(label=WORDS["range_steps"], value=-2 * (self.range_steps - 1)),
            Term(label=WORDS["modifier"], value=self.modifier),
            *self.manoeuvring(play, weapon),
        )
        kind = Touch if self.touch else Strike
        return kind(
            play,
            self.character,
            self.target,
            weapon,
            extras,
            declared=self.defence_successes,
            range_steps=self.range_steps,
            touch=self.touch,
            willpower=self.willpower,
            point_blank=self.point_blank,
            called_shot_dice=-manoeuvres.CALLED_SHOTS[self.called_shot].dice if self.called_shot else 0,
        )

    def _fire(self, play: InfinityPlay, weapon: Weapon) -> None:
        left, needed = manoeuvres.rounds_left(play, weapon), manoeuvres.BURSTS[self.burst][1]
        if left is not None:
            play.limit(left >= needed, "out_of_rounds", name=weapon.name, left=left)
            manoeuvres.set_fired(play, self.character, weapon, weapon.fired + min(left, needed))

    def _spend(self, play: InfinityPlay, on_a_board: bool) -> bool:
        """On a board, the run of a charge has been made already."""
        me = actions.entry(play, self.character)
        has_run = on_a_board and "move" in me.spent and not me.blocking
        if self.charge and play.fight.is_surprise:
            # The run and the blow together are the one action that a surprise round allows.
            if has_run and me.spent == ("move",):
                play.change_combatant(self.character, spent=(), metres_left=0)
        elif self.charge and not has_run:
            return actions.spend_round(play, self.character)
        return actions.spend(play, self.character, "standard", keeps_aim=True)

    def run(self, play: InfinityPlay) -> None:
        strike = self.strike(play)
        charged = self.charging(play)
        if strike.aim:
            actions.entry(play, self.target)
            targeting.check(play, strike.obstacle())
            if self.called_shot:
                senses = derived.value(play[self.character], "senses")
                play.limit(strike.aim.metres <= senses, "beyond_senses", metres=senses)
        elif not strike.weapon.ranged:
            check_reach(play, self.character, self.target)
        if not self._spend(play, strike.aim is not None):
            return
        self._fire(play, strike.weapon)
        unhurt, blow = play[self.target], Track().plus(strike.weapon.wound, strike.resolve())
        if self.called_shot:
            through = health.work_out(play, unhurt, blow, nature=strike.nature).through
            manoeuvres.land_called_shot(play, self.target, self.called_shot, through)
        if self.charge:
            play.change_combatant(self.character, charged=charged)
        costs.pay_for(play, self.character, strike.weapon)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)
        if self.all_out:
            play.change_combatant(self.character, posture="all_out")

    def preview(self, play: InfinityPlay) -> Odds:
        return self.strike(play).odds()


class Aim(EncounterCommand):
    """A standard action: one more die on the next ranged attack, up to three."""

    type: Literal["aim"] = "aim"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        aim = actions.entry(play, self.character).aim
        if aim >= MOST_AIM:
            raise RuleError("fully_aimed", most=MOST_AIM)
        armed = any(weapon.ranged for weapon in play[self.character].sheet.weapons)
        play.limit(armed, "nothing_to_aim", character=play[self.character].name)
        if actions.spend(play, self.character, "standard", keeps_aim=True):
            play.change_combatant(self.character, aim=aim + 1)
            play.emit("acted", character=play[self.character], kind=WORDS["aim"])


class FullDefence(EncounterCommand):
    """A standard action: base defence counts twice, and a seen gun has no high speed, until the next one."""

    type: Literal["full_defence"] = "full_defence"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        if actions.spend(play, self.character, "standard"):
            play.change_combatant(self.character, posture="full_defence")
            play.emit("acted", character=play[self.character], kind=WORDS["full_defence"])


class Brace(EncounterCommand):
    """Says in private, and ahead of time, how to meet attacks, so that no attack waits for its defender."""

    type: Literal["brace"] = "brace"
    character: CharacterId
    successes: Level | None = Field(
        None, description="Defence successes for each attack; by default all that are left."
    )
    willpower: bool = Field(False, description="Spends one for +3 defence against the next attack.")

    def run(self, play: InfinityPlay) -> None:
        actions.entry(play, self.character)
        play.change_combatant(self.character, parry=self.successes, resolute=self.willpower)
        play.emit("braced", character=play[self.character], only=play[self.character].keepers)


class Move(EncounterCommand):
    """A move action, or the standard action traded for one."""

    type: Literal["move"] = "move"
    character: CharacterId
    zone: Label | None = None
    to: GivenCell | None = Field(
        None, description="On a board. What is left of the move can be used later in the turn."
    )
    trade: bool = Field(False, description="On a board: the standard action may go for a second move.")

    def preview(self, play: InfinityPlay) -> Way:
        if self.to is None:
            raise InvalidError("no_preview")
        return movement.way(play, self.character, self.to)

    def run(self, play: InfinityPlay) -> None:
        if self.to:
            movement.march(play, self.character, self.to, self.trade)
            return
        check_zone(play, self.zone)
        play.limit(not holds.grappling(play, self.character), "in_a_grapple", character=play[self.character].name)
        if actions.spend(play, self.character, "move"):
            play.change_combatant(self.character, zone=self.zone or actions.entry(play, self.character).zone)
            details = {"speed": derived.value(play[self.character], "speed")}
            play.emit(
                "moved_to" if self.zone else "moved", character=play[self.character], zone=self.zone, details=details
            )


class Act(EncounterCommand):
    """Any other action, in the player's own words. A reflex action spends the next turn's swift."""

    type: Literal["act"] = "act"
    character: CharacterId
    kind: Action | Literal["reflex_action"]
    text: Line = ""

    def run(self, play: InfinityPlay) -> None:
        if self.kind == "reflex_action":
            done = actions.spend_reflex(play, self.character)
        else:
            done = actions.spend(play, self.character, self.kind)
        if done:
            play.emit("acted", character=play[self.character], kind=WORDS[self.kind], comment=self.text)


COMMANDS = (Attack, Aim, FullDefence, Brace, Move, Act)
