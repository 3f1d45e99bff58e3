"""Where each combatant stands: in the order, and in the scene."""

from typing import Literal

from pydantic import Field

from rules.core.base import Label, Score
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.errors import RuleError
from rules.tracker import order
from rules.tracker.state import Combatant, Initiative


class RollInitiative(EncounterCommand, Rolls):
    """Rolls a character's initiative, once, in preparation."""

    type: Literal["initiative"] = "initiative"
    character: CharacterId

    def run(self, play: Play) -> None:
        rolled = order.combatant(play, self.character).initiative
        play.limit(play.fight.phase == "preparation", "wrong_phase")
        play.limit(rolled is None, "already_rolled", character=play[self.character].name)
        order.roll_initiative(play, self.character)
        play.result["total"] = order.combatant(play, self.character).initiative.total


class SetInitiative(EncounterCommand):
    """Moves a combatant to another initiative. Whose turn it is does not change, and no effect ticks."""

    gm_only = True
    type: Literal["set_initiative"] = "set_initiative"
    character: CharacterId
    total: Score

    def run(self, play: Play) -> None:
        character, old = play[self.character], order.combatant(play, self.character).initiative
        ties = old.ties if old else order.tracker(play).tie_breaks(character, play.ruleset)
        if old is None or old.total != self.total:
            order.seat(play, self.character, Initiative(total=self.total, ties=ties))
        play.emit("initiative_set", character=character, total=self.total, only=character.open_to)


def may_swap(play: Play, one: Combatant, other: Combatant) -> bool:
    """Only what the sender can see counts, or a refusal would point at a hidden foe."""
    if one is other or one.side != other.side or not (one.initiative and other.initiative):
        return False
    if play.fight.phase == "turns" and (one.reached or other.reached):
        return False
    if one.initiative.total == other.initiative.total and play.by.reads(play[other.character]):
        return True
    if not play.ruleset.allies_swap_freely:
        return False
    seen = order.seen(play)
    first, last = sorted((seen.index(one), seen.index(other)))
    return all(each.side == one.side for each in seen[first:last])


class Swap(EncounterCommand):
    """Two allies trade places in the order: when tied, or by house rule when no foe comes between them."""

    type: Literal["swap"] = "swap"
    character: CharacterId
    ally: CharacterId

    def run(self, play: Play) -> None:
        one, other = order.combatant(play, self.character), order.combatant(play, self.ally)
        if one is other or not (one.initiative and other.initiative):
            raise RuleError("cannot_swap")
        play.limit(may_swap(play, one, other), "cannot_swap")
        # The initiative stays with the place, which keeps the order sorted for whoever joins later.
        moved = {
            self.character: other.but(initiative=one.initiative),
            self.ally: one.but(initiative=other.initiative),
        }
        play.change_fight(combatants=tuple(moved.get(each.character, each) for each in play.fight.combatants))
        play.emit("swapped", character=play[self.character], ally=play[self.ally])


def check_zone(play: Play, zone: str | None) -> None:
    if zone is not None:
        pick(dict.fromkeys(play.fight.zones), zone, "zone")


def check_reach(play: Play, attacker: str, target: str) -> None:
    zones = {order.combatant(play, each).zone for each in (attacker, target)} - {None}
    play.limit(len(zones) < 2, "out_of_reach", target=play[target].name)


class SetZone(EncounterCommand):
    """Puts a combatant in a zone, without it counting as a move."""

    gm_only = True
    type: Literal["set_zone"] = "set_zone"
    character: CharacterId
    zone: Label | None = Field(None, description="Null is no zone in particular.")

    def run(self, play: Play) -> None:
        order.combatant(play, self.character)
        check_zone(play, self.zone)
        play.change_combatant(self.character, zone=self.zone)
        play.emit("zone_set", character=play[self.character], zone=self.zone)


COMMANDS = (RollInitiative, SetInitiative, Swap, SetZone)
