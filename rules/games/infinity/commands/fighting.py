"""These commands are the attacks, the defences and the other actions of a fight.

Spending an action returns False if a reeling character faints in the attempt. The command then stops, with no error.
"""

from typing import Annotated, Literal

from pydantic import Field

from rules.board import targeting
from rules.board.fields import CellInput
from rules.board.movement import Way
from rules.core.base import Key, Label, Level, Line, Score, Typed
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.effects import Term
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.dice.odds import Odds
from rules.errors import InvalidError, RuleError
from rules.games.infinity.chapters import manoeuvres
from rules.games.infinity.chapters.manoeuvres import BodyPart
from rules.games.infinity.combat import actions, defence, holds, movement, weapon_stats
from rules.games.infinity.combat.attack import MOST_AIM, Strike, Touch
from rules.games.infinity.commands.checks import specialty_term
from rules.games.infinity.derived import scores, totals
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.sheet.rows import Burst, Weapon
from rules.games.infinity.sheet.wounds import Track
from rules.games.infinity.state import Action, InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.commands.places import check_reach, check_zone

ALL_OUT_DICE = 2
DICE_LOST_PER_RANGE_STEP = 2
"""Each range step past the first costs this many dice."""


class Attack(EncounterCommand, Rolls):
    """Takes a standard action to attack.

    If the sender may not read the target's sheet, any number of `faces` is accepted.
    """

    type: Literal["attack"] = "attack"
    character: CharacterId
    target: CharacterId
    weapon: Key = Field("unarmed", description="The id of one of the sheet's weapons.")
    range_steps: Annotated[int, Field(ge=1, le=100), Typed] = 1
    all_out: bool = False
    willpower: bool = False
    specialty: Key | None = None
    modifier: Score = 0
    defence_successes: Level | None = Field(
        None, description="GM only: this replaces the defence successes that the defender has declared."
    )
    charge: Level = Field(0, description="The metres of a straight run at the target. It takes the move action too.")
    touch: bool = Field(
        False, description="The attack only touches. It passes armour, shield and natural defence, and deals no damage."
    )
    called_shot: BodyPart | None = None
    burst: Burst | None = None
    cover: Annotated[int, Field(ge=0, le=8), Typed] = Field(
        0, description="The target's cover is 2, 4 or 8. It adds to any cover on a board."
    )
    point_blank: bool = Field(
        False, description="In a fight with no board, the target is within 5 m, where a gun has no high speed."
    )

    def _charge_dice(self, play: InfinityPlay) -> int:
        """Returns the dice that a charge gains, which is also the defence that it gives up.

        It is one die a metre, up to the charger's speed, their Strength, and the defence that they have to give.
        """
        if not self.charge:
            return 0
        attacker = play[self.character]
        speed = totals.value_of(attacker, "speed")
        if play.fight.is_surprise:
            speed //= 2
        strength = scores.attribute_score(attacker, "strength")
        spare_defence = defence.spare_for_a_charge(play, self.character)
        return min(self.charge, speed, strength, spare_defence)

    def _called_shot_dice(self) -> int:
        """Returns the dice that a called shot costs, or 0 for any other attack."""
        if self.called_shot is None:
            return 0
        return manoeuvres.CALLED_SHOTS[self.called_shot].dice_lost

    def _check_attacker_is_able(self, play: InfinityPlay, weapon: Weapon) -> None:
        """Refuses what the attacker is in no state or position to do with this weapon."""
        attacker = play[self.character]
        play.require_unless_forced(not (self.all_out and weapon.ranged), "all_out_in_melee")
        if self.charge or self.all_out:
            play.require_unless_forced(not conditions.is_fatigued(attacker), "too_tired", character=attacker.name)
        if self.charge:
            play.require_unless_forced(not self.all_out, "charge_or_all_out")
            play.require_unless_forced(
                not holds.grapple_partners(play, self.character), "in_a_grapple", character=attacker.name
            )
        if weapon.form == "bow":
            play.require_unless_forced(not actions.combatant_of(play, self.character).prone, "no_bow_lying_down")
        if weapon.ranged:
            most_steps = weapon_stats.most_range_steps(attacker, weapon)
            play.require_unless_forced(
                self.range_steps <= most_steps, "beyond_range", name=weapon.name, most=most_steps
            )

    def _uses_manoeuvres(self) -> bool:
        return bool(self.charge or self.touch or self.called_shot or self.burst or self.cover)

    def _check_manoeuvres(self, play: InfinityPlay, weapon: Weapon) -> None:
        """Refuses manoeuvres that are switched off, or that do not go with this weapon."""
        manoeuvres.check_chapter_is_on(play)
        if self.charge:
            play.require_unless_forced(not weapon.ranged, "charge_in_melee")
        if self.cover:
            play.require_unless_forced(weapon.ranged, "cover_at_range")
        if self.burst:
            play.require_unless_forced(self.burst in weapon.bursts, "no_such_burst", name=weapon.name)

    def _manoeuvre_terms(self, play: InfinityPlay) -> list[Term]:
        """Returns the dice that a charge, cover, a called shot and a burst add or take away."""
        terms = [
            Term(label=WORDS["charge"], value=self._charge_dice(play)),
            Term(label=WORDS["cover"], value=-self.cover),
        ]
        if self.called_shot:
            terms.append(Term(label=WORDS[self.called_shot], value=-self._called_shot_dice()))
        if self.burst:
            terms.append(Term(label=WORDS[self.burst], value=manoeuvres.FIRE_MODES[self.burst].dice))
        return terms

    def _prepare_strike(self, play: InfinityPlay) -> Strike:
        """Checks the attacker's choices, and returns the attack ready to be rolled or previewed."""
        if self.target == self.character:
            raise RuleError("attack_self")
        if self.defence_successes is not None:
            play.check_gm()
        attacker = play[self.character]
        weapon = pick(weapon_stats.weapons_of(attacker, play.ruleset), self.weapon, "weapon")
        self._check_attacker_is_able(play, weapon)

        _attribute, skill = weapon_stats.traits_of(weapon)
        extra_terms = [
            specialty_term(attacker, self.specialty, skill),
            Term(label=WORDS["all_out"], value=ALL_OUT_DICE if self.all_out else 0),
            Term(label=WORDS["range_steps"], value=-DICE_LOST_PER_RANGE_STEP * (self.range_steps - 1)),
            Term(label=WORDS["modifier"], value=self.modifier),
        ]
        if self._uses_manoeuvres():
            self._check_manoeuvres(play, weapon)
            extra_terms += self._manoeuvre_terms(play)

        strike_class = Strike
        if self.touch:
            strike_class = Touch
        return strike_class(
            play,
            self.character,
            self.target,
            weapon,
            tuple(extra_terms),
            declared=self.defence_successes,
            range_steps=self.range_steps,
            touch=self.touch,
            willpower=self.willpower,
            point_blank=self.point_blank,
            called_shot_dice=self._called_shot_dice(),
        )

    def _check_target_is_in_reach(self, play: InfinityPlay, strike: Strike) -> None:
        """Refuses a target that the attack cannot get to. Without a board, only a melee attack has a reach to check."""
        line_on_board = strike.aim
        if line_on_board is None:
            if not strike.weapon.ranged:
                check_reach(play, self.character, self.target)
            return

        # This refuses a target who is not in the fight.
        actions.combatant_of(play, self.target)
        targeting.check_no_obstacle(play, strike.obstacle())
        if self.called_shot:
            sense_range = totals.value_of(play[self.character], "senses")
            play.require_unless_forced(line_on_board.metres <= sense_range, "beyond_senses", metres=sense_range)

    def _spend_actions(self, play: InfinityPlay, on_a_board: bool) -> bool:
        """Spends the standard action, and for a charge the move action too. Returns False if the attacker faints."""
        combatant = actions.combatant_of(play, self.character)
        # On a board, a charger has already moved their token, unless their move action went on a block.
        has_run = on_a_board and "move" in combatant.spent and not combatant.blocking
        if self.charge and play.fight.is_surprise:
            # The run and the blow together are the one action that a surprise round allows.
            if has_run and combatant.spent == ("move",):
                play.change_combatant(self.character, spent=(), metres_left=0)
        elif self.charge and not has_run:
            return actions.spend_round(play, self.character)
        return actions.spend(play, self.character, "standard", keeps_aim=True)

    def _use_ammunition(self, play: InfinityPlay, weapon: Weapon) -> None:
        rounds_left = manoeuvres.rounds_left(play, weapon)
        if rounds_left is None:
            return
        rounds_needed = manoeuvres.FIRE_MODES[self.burst].rounds
        play.require_unless_forced(rounds_left >= rounds_needed, "out_of_rounds", name=weapon.name, left=rounds_left)
        # If the GM forces the shot, it empties the magazine and no more.
        rounds_fired = min(rounds_left, rounds_needed)
        manoeuvres.set_fired(play, self.character, weapon, weapon.fired + rounds_fired)

    def _resolve(self, play: InfinityPlay, strike: Strike) -> None:
        """Rolls the attack and deals its damage. A called shot counts the damage that got past the target's guards."""
        target_before = play[self.target]
        damage = strike.resolve()
        if self.called_shot:
            blow = Track().plus(strike.weapon.wound, damage)
            got_through = health.work_out_blow(play, target_before, blow, nature=strike.nature).through
            manoeuvres.land_called_shot(play, self.target, self.called_shot, got_through)

    def run(self, play: InfinityPlay) -> None:
        strike = self._prepare_strike(play)
        # This is worked out now, because taking the action can change the attacker's defence.
        charge_dice = self._charge_dice(play)
        self._check_target_is_in_reach(play, strike)
        if not self._spend_actions(play, on_a_board=strike.aim is not None):
            return
        self._use_ammunition(play, strike.weapon)
        self._resolve(play, strike)

        if self.charge:
            play.change_combatant(self.character, charged=charge_dice)
        costs.pay_for(play, self.character, strike.weapon)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)
        if self.all_out:
            play.change_combatant(self.character, posture="all_out")

    def preview(self, play: InfinityPlay) -> Odds:
        return self._prepare_strike(play).odds()


class Aim(EncounterCommand):
    """Takes a standard action to aim. Each one adds a die to the next ranged attack, up to three."""

    type: Literal["aim"] = "aim"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        aim_dice = actions.combatant_of(play, self.character).aim
        if aim_dice >= MOST_AIM:
            raise RuleError("fully_aimed", most=MOST_AIM)
        has_ranged_weapon = any(weapon.ranged for weapon in play[self.character].sheet.weapons)
        play.require_unless_forced(has_ranged_weapon, "nothing_to_aim", character=play[self.character].name)
        if actions.spend(play, self.character, "standard", keeps_aim=True):
            play.change_combatant(self.character, aim=aim_dice + 1)
            play.emit("acted", character=play[self.character], kind=WORDS["aim"])


class FullDefence(EncounterCommand):
    """Takes a standard action to defend until the character's next standard action.

    Their base defence counts twice, and the gun of an attacker who is not hidden has no high speed against them.
    """

    type: Literal["full_defence"] = "full_defence"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        if actions.spend(play, self.character, "standard"):
            play.change_combatant(self.character, posture="full_defence")
            play.emit("acted", character=play[self.character], kind=WORDS["full_defence"])


class Brace(EncounterCommand):
    """Says in private how the character will meet attacks. It is said in advance, so no attack waits for them."""

    type: Literal["brace"] = "brace"
    character: CharacterId
    successes: Level | None = Field(
        None, description="The defence successes to use against each attack. By default, all that are left are used."
    )
    willpower: bool = Field(False, description="Spends one willpower for +3 defence against the next attack.")

    def run(self, play: InfinityPlay) -> None:
        # This refuses a character who is not in the fight.
        actions.combatant_of(play, self.character)
        play.change_combatant(self.character, parry=self.successes, resolute=self.willpower)
        character = play[self.character]
        play.emit("braced", character=character, only=character.keepers)


class Move(EncounterCommand):
    """Takes a move action to move. The standard action can be traded for one."""

    type: Literal["move"] = "move"
    character: CharacterId
    zone: Label | None = None
    to: CellInput | None = Field(
        None, description="The cell to move to, on a board. What is left of the move can be used later in the turn."
    )
    trade: bool = Field(False, description="On a board, the standard action may be traded for a second move.")

    def _move_without_a_board(self, play: InfinityPlay) -> None:
        check_zone(play, self.zone)
        play.require_unless_forced(
            not holds.grapple_partners(play, self.character), "in_a_grapple", character=play[self.character].name
        )
        if not actions.spend(play, self.character, "move"):
            return
        new_zone = self.zone or actions.combatant_of(play, self.character).zone
        play.change_combatant(self.character, zone=new_zone)
        character = play[self.character]
        code = "moved_to" if self.zone else "moved"
        play.emit(code, character=character, zone=self.zone, details={"speed": totals.value_of(character, "speed")})

    def run(self, play: InfinityPlay) -> None:
        if self.to:
            movement.move_to(play, self.character, self.to, self.trade)
        else:
            self._move_without_a_board(play)

    def preview(self, play: InfinityPlay) -> Way:
        """Shows the path across the board. A move that names no cell has no preview."""
        if self.to is None:
            raise InvalidError("no_preview")
        return movement.preview_move(play, self.character, self.to)


class Act(EncounterCommand):
    """Takes any other action, described in the player's own words.

    A reflex action spends the swift action of the character's next turn.
    """

    type: Literal["act"] = "act"
    character: CharacterId
    kind: Action | Literal["reflex_action"]
    text: Line = ""

    def run(self, play: InfinityPlay) -> None:
        if self.kind == "reflex_action":
            acted = actions.spend_reflex(play, self.character)
        else:
            acted = actions.spend(play, self.character, self.kind)
        if acted:
            play.emit("acted", character=play[self.character], kind=WORDS[self.kind], comment=self.text)


COMMANDS = (Attack, Aim, FullDefence, Brace, Move, Act)
