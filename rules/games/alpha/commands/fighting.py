"""The five kinds of action."""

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
from rules.games.alpha import actions, movement
from rules.games.alpha.attack import Strike, set_fired, weapons_of
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import Weapon
from rules.games.alpha.state import AlphaPlay, Offer
from rules.tracker import order
from rules.tracker.commands.places import check_reach, check_zone


class Striking(EncounterCommand, Rolls):
    character: CharacterId
    target: CharacterId
    weapon: Key | None = Field(None, description="A row of the sheet's weapons, or `unarmed`.")
    stat: Stat | None = Field(None, description="With `damage`, instead of a weapon. It is a melee attack with PHY.")
    damage: Formula | None = None
    modifier: Score = 0
    hit: bool | None = Field(None, description="GM only: decides the hit over the dice.")
    location: Key | None = Field(None, description="GM only: decides the location over the dice.")

    def strike(self, play: AlphaPlay) -> Strike:
        if self.target == self.character:
            raise RuleError("attack_self")
        if self.weapon and (self.stat or self.damage):
            raise InvalidError("weapon_or_damage", field="weapon")
        if self.stat or self.damage:
            if self.damage is None:
                raise InvalidError("missing", field="damage")
            stat = self.stat or "PHY"
            weapon = Weapon(name=WORDS["improvised"], stat=stat, damage=self.damage, ranged=stat != "PHY")
        else:
            weapon = pick(weapons_of(play[self.character], play.ruleset), self.weapon or "unarmed", "weapon")
        return Strike(play, self.character, self.target, weapon, self.modifier)

    def resolve(self, strike: Strike, code: str) -> None:
        play = strike.play
        if self.hit is not None or self.location:
            play.check_gm()
            pick({**play.ruleset.locations, "torso": None}, self.location or "torso", "location")
            play.note_override()
        play.limit(strike.weapon.shots_left != 0, "unloaded", weapon=strike.weapon.name)
        strike.resolve(code, self.hit, self.location)

    def preview(self, play: AlphaPlay) -> Odds:
        return self.strike(play).odds()


class Attack(Striking):
    """A main action. `faces` holds the 3d20, then the damage dice."""

    type: Literal["attack"] = "attack"

    def run(self, play: AlphaPlay) -> None:
        strike = self.strike(play)
        actions.spend(play, self.character, "main")
        if strike.aim:
            order.combatant(play, self.target)
            targeting.check_no_obstacle(play, strike.obstacle())
        elif not strike.weapon.ranged:
            check_reach(play, self.character, self.target)
        self.resolve(strike, "attacked")


def _take_offer(play: AlphaPlay, kind: str, character: str, target: str) -> Offer:
    for offer in actions.open_offers(play):
        if (offer.kind, offer.character, offer.target) == (kind, character, target):
            play.change_fight(offers=tuple(each for each in play.fight.offers if each != offer))
            return offer
    raise RuleError("offer_gone")


class React(Striking):
    """Takes an offered overwatch shot or opportunity attack."""

    type: Literal["react"] = "react"
    kind: Literal["overwatch", "opportunity"]

    def strike(self, play: AlphaPlay) -> Strike:
        wanted = (self.kind, self.character, self.target)
        cells = (each.cell for each in actions.open_offers(play) if (each.kind, each.character, each.target) == wanted)
        return replace(super().strike(play), at=next(cells, None))

    def run(self, play: AlphaPlay) -> None:
        strike, offer = self.strike(play), _take_offer(play, self.kind, self.character, self.target)
        play.limit(offer.takes(strike.weapon), f"{self.kind}_weapon")
        if strike.aim:
            targeting.check_no_obstacle(play, strike.obstacle())
        if self.kind == "overwatch":
            play.change_combatant(self.character, spent=(*actions.entry(play, self.character).spent, "overwatch"))
            others = (each for each in play.fight.offers if (each.kind, each.character) != (self.kind, self.character))
            play.change_fight(offers=tuple(others))
        # The target has already moved away, so a parting blow does not engage it again.
        engaged = play.fight.engaged
        self.resolve(strike, f"took_{self.kind}")
        play.change_fight(engaged=engaged)


class Decline(EncounterCommand):
    """Lets an offered reaction go."""

    type: Literal["decline"] = "decline"
    character: CharacterId
    target: CharacterId
    kind: Literal["overwatch", "opportunity"]

    def run(self, play: AlphaPlay) -> None:
        _take_offer(play, self.kind, self.character, self.target)
        character = play[self.character]
        play.emit("declined", character=character, only=character.keepers)


class Move(EncounterCommand):
    """A move, which leaves any engagement unless it is to `stay` in it."""

    type: Literal["move"] = "move"
    character: CharacterId
    zone: Label | None = None
    stay: bool = False
    to: CellInput | None = Field(
        None, description="On a board. What is left of the move can be used later in the turn."
    )

    def preview(self, play: AlphaPlay) -> Way:
        if self.to is None:
            raise InvalidError("no_preview")
        return movement.way(play, self.character, self.to)

    def run(self, play: AlphaPlay) -> None:
        if self.to:
            movement.march(play, self.character, self.to)
            return
        actions.spend(play, self.character, "move")
        check_zone(play, self.zone)
        leaves = not self.stay or self.zone not in (None, actions.entry(play, self.character).zone)
        actions.offer_reactions(play, self.character, leaves)
        if leaves:
            play.change_fight(engaged=tuple(pair for pair in play.fight.engaged if self.character not in pair))
        if self.zone:
            play.change_combatant(self.character, zone=self.zone)
        details = {"speed": actions.speed(play, self.character)}
        play.emit("moved_to" if self.zone else "moved", character=play[self.character], zone=self.zone, details=details)


class Reload(EncounterCommand):
    """Reloads a weapon, with the action that it takes."""

    type: Literal["reload"] = "reload"
    character: CharacterId
    weapon: Key

    def run(self, play: AlphaPlay) -> None:
        weapon = pick(weapons_of(play[self.character], play.ruleset), self.weapon, "weapon")
        if not (weapon.shots and weapon.fired):
            raise RuleError("already_loaded", weapon=weapon.name)
        actions.spend(play, self.character, weapon.reload)
        set_fired(play, self.character, weapon, 0)
        play.emit("reloaded", character=play[self.character], weapon=weapon.name)


class Act(EncounterCommand):
    """Any other action, in the player's own words. Brief actions and reactions are not counted."""

    type: Literal["act"] = "act"
    character: CharacterId
    kind: Literal["main", "minor", "brief", "reaction"]
    text: Line = ""

    def run(self, play: AlphaPlay) -> None:
        name = play[self.character].name
        if self.kind == "reaction":
            play.limit(play.fight.phase == "turns" and play.fight.active != self.character, "not_a_reaction")
            play.limit(order.can_act(play, actions.entry(play, self.character)), "is_out", character=name)
        elif self.kind == "brief":
            order.check_turn(play, self.character)
        else:
            actions.spend(play, self.character, self.kind)
        play.emit("acted", character=play[self.character], kind=WORDS[self.kind], comment=self.text)


COMMANDS = (Attack, React, Decline, Move, Reload, Act)
