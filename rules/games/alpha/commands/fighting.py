"""These commands are what a combatant does in a round: attack, react, move, reload, or anything else."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from rules.board import targeting
from rules.board.fields import CellInput
from rules.board.movement import Way
from rules.core.base import Key, Label, Line, Score
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.dice.odds import Odds
from rules.dice.rolling import Formula
from rules.errors import InvalidError, RuleError
from rules.games.alpha.combat import actions, movement, reactions
from rules.games.alpha.combat.attack import Strike
from rules.games.alpha.combat.locations import check_location
from rules.games.alpha.combat.weapons import set_shots_fired, weapons_of
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import Weapon
from rules.games.alpha.state import AlphaPlay, ReactionKind, combatant_of
from rules.tracker import order
from rules.tracker.commands.places import check_reach, check_zone


class StrikeCommand(EncounterCommand, Rolls):
    """This holds the fields and the steps that an attack and a reaction have in common."""

    character: CharacterId
    target: CharacterId
    weapon: Key | None = Field(None, description="This is the id of one of the sheet's weapons, or `unarmed`.")
    stat: Stat | None = Field(
        None,
        description="With `damage`, this stands in for a weapon. The attack is melee with PHY, and otherwise ranged.",
    )
    damage: Formula | None = None
    modifier: Score = 0
    hit: bool | None = Field(None, description="The GM may decide whether it hits, whatever the dice say.")
    location: Key | None = Field(None, description="The GM may decide where it hits, whatever the dice say.")

    def _chosen_weapon(self, play: AlphaPlay) -> Weapon:
        """Returns the weapon that the command names, or one improvised from its `stat` and `damage`."""
        is_improvised = self.stat or self.damage
        if not is_improvised:
            weapons = weapons_of(play[self.character], play.ruleset)
            return pick(weapons, self.weapon or "unarmed", "weapon")
        if self.weapon:
            raise InvalidError("weapon_or_damage", field="weapon")
        if self.damage is None:
            raise InvalidError("missing", field="damage")
        stat = self.stat or "PHY"
        return Weapon(name=WORDS["improvised"], stat=stat, damage=self.damage, ranged=stat != "PHY")

    def strike(self, play: AlphaPlay) -> Strike:
        """Returns the attack that the command describes, without rolling it."""
        if self.target == self.character:
            raise RuleError("attack_self")
        return Strike(play, self.character, self.target, self._chosen_weapon(play), self.modifier)

    def resolve(self, play: AlphaPlay, strike: Strike, event_code: str) -> None:
        """Rolls the attack. Refuses an empty weapon, and anyone but the GM who tries to overrule the dice."""
        if self.hit is not None or self.location:
            play.check_gm()
            if self.location:
                check_location(play.ruleset, self.location, field="location")
            play.note_override()
        play.require_unless_forced(strike.weapon.is_loaded, "unloaded", weapon=strike.weapon.name)
        strike.resolve(event_code, self.hit, self.location)

    def preview(self, play: AlphaPlay) -> Odds:
        return self.strike(play).odds()


class Attack(StrikeCommand):
    """Attacks, as a main action. `faces` holds the 3d20, and then the damage dice."""

    type: Literal["attack"] = "attack"

    def run(self, play: AlphaPlay) -> None:
        strike = self.strike(play)
        actions.spend(play, self.character, "main")
        is_on_a_board = strike.aim is not None
        if is_on_a_board:
            # This refuses a target who is not in the fight, before the board calls them out of sight.
            combatant_of(play, self.target)
            targeting.check_no_obstacle(play, strike.obstacle())
        elif not strike.weapon.ranged:
            check_reach(play, self.character, self.target)
        self.resolve(play, strike, "attacked")


class React(StrikeCommand):
    """Takes an overwatch shot or an opportunity attack that is on offer."""

    type: Literal["react"] = "react"
    kind: ReactionKind

    def strike(self, play: AlphaPlay) -> Strike:
        """Returns the attack, aimed at the cell where the target was when the reaction was earned."""
        strike = super().strike(play)
        offer = reactions.find_open_offer(play, self.kind, self.character, self.target)
        if offer is None:
            return strike
        return replace(strike, target_cell=offer.cell)

    def run(self, play: AlphaPlay) -> None:
        strike = self.strike(play)
        offer = reactions.take_offer(play, self.kind, self.character, self.target)
        play.require_unless_forced(offer.allows(strike.weapon), f"{self.kind}_weapon")
        targeting.check_no_obstacle(play, strike.obstacle())
        if self.kind == "overwatch":
            reactions.spend_overwatch(play, self.character)

        # The target has already moved away, so a parting blow does not engage them again.
        engaged_before = play.fight.engaged
        self.resolve(play, strike, f"took_{self.kind}")
        play.change_fight(engaged=engaged_before)


class Decline(EncounterCommand):
    """Passes up a reaction that is on offer."""

    type: Literal["decline"] = "decline"
    character: CharacterId
    target: CharacterId
    kind: ReactionKind

    def run(self, play: AlphaPlay) -> None:
        reactions.take_offer(play, self.kind, self.character, self.target)
        character = play[self.character]
        play.emit("declined", character=character, only=character.keepers)


class Move(EncounterCommand):
    """Moves a character. They leave any engagement, unless they `stay` in it and keep to their zone."""

    type: Literal["move"] = "move"
    character: CharacterId
    zone: Label | None = None
    stay: bool = False
    to: CellInput | None = Field(
        None, description="On a board, the move goes to this cell. What is left of it can be used later in the turn."
    )

    def preview(self, play: AlphaPlay) -> Way:
        if self.to is None:
            raise InvalidError("no_preview")
        return movement.preview_move(play, self.character, self.to)

    def run(self, play: AlphaPlay) -> None:
        if self.to is None:
            self._move_without_cells(play)
        else:
            movement.move_to_cell(play, self.character, self.to)

    def _move_without_cells(self, play: AlphaPlay) -> None:
        actions.spend(play, self.character, "move")
        check_zone(play, self.zone)
        changes_zone = self.zone is not None and self.zone != combatant_of(play, self.character).zone
        leaves_engagement = changes_zone or not self.stay
        reactions.offer_reactions(play, self.character, leaves_engagement)
        if leaves_engagement:
            other_pairs = [pair for pair in play.fight.engaged if self.character not in pair]
            play.change_fight(engaged=tuple(other_pairs))
        if self.zone:
            play.change_combatant(self.character, zone=self.zone)

        event_code = "moved_to" if self.zone else "moved"
        details = {"speed": actions.speed(play, self.character)}
        play.emit(event_code, character=play[self.character], zone=self.zone, details=details)


class Reload(EncounterCommand):
    """Reloads a weapon. That takes a minor or a main action, as the weapon says."""

    type: Literal["reload"] = "reload"
    character: CharacterId
    weapon: Key

    def run(self, play: AlphaPlay) -> None:
        weapon = pick(weapons_of(play[self.character], play.ruleset), self.weapon, "weapon")
        if not weapon.can_be_reloaded:
            raise RuleError("already_loaded", weapon=weapon.name)
        actions.spend(play, self.character, weapon.reload)
        set_shots_fired(play, self.character, weapon, 0)
        play.emit("reloaded", character=play[self.character], weapon=weapon.name)


class Act(EncounterCommand):
    """Takes any other action, in the player's own words. Brief actions and reactions are not counted."""

    type: Literal["act"] = "act"
    character: CharacterId
    kind: Literal["main", "minor", "brief", "reaction"]
    text: Line = ""

    def run(self, play: AlphaPlay) -> None:
        if self.kind == "reaction":
            self._check_may_react(play)
        elif self.kind == "brief":
            order.check_turn(play, self.character)
        else:
            actions.spend(play, self.character, self.kind)
        play.emit("acted", character=play[self.character], kind=WORDS[self.kind], comment=self.text)

    def _check_may_react(self, play: AlphaPlay) -> None:
        is_anothers_turn = play.fight.phase == "turns" and play.fight.active != self.character
        play.require_unless_forced(is_anothers_turn, "not_a_reaction")
        combatant = combatant_of(play, self.character)
        play.require_unless_forced(order.can_act(play, combatant), "is_out", character=play[self.character].name)


COMMANDS = (Attack, React, Decline, Move, Reload, Act)
