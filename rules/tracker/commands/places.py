"""The commands that decide where each combatant stands: in the order of play, and in the zones of the scene."""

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
    """Rolls a character's initiative. A player may do this once, while the encounter is in preparation."""

    type: Literal["initiative"] = "initiative"
    character: CharacterId

    def run(self, play: Play) -> None:
        old_initiative = order.combatant(play, self.character).initiative
        play.require_unless_forced(play.fight.phase == "preparation", "wrong_phase")
        play.require_unless_forced(old_initiative is None, "already_rolled", character=play[self.character].name)
        order.roll_initiative(play, self.character)
        play.result["total"] = order.combatant(play, self.character).initiative.total


class SetInitiative(EncounterCommand):
    """Moves a combatant to another initiative. Whose turn it is does not change, and no effect ticks."""

    gm_only = True
    type: Literal["set_initiative"] = "set_initiative"
    character: CharacterId
    total: Score

    def run(self, play: Play) -> None:
        character = play[self.character]
        old_initiative = order.combatant(play, self.character).initiative
        # If the total stays the same, so does the place. Otherwise a tie would be rolled off again.
        if old_initiative is None:
            ties = order.tracker(play).tie_breaks(character, play.ruleset)
            order.place_by_initiative(play, self.character, Initiative(total=self.total, ties=ties))
        elif old_initiative.total != self.total:
            order.place_by_initiative(play, self.character, Initiative(total=self.total, ties=old_initiative.ties))
        play.emit("initiative_set", character=character, total=self.total, only=character.open_to)


def may_swap(play: Play, one: Combatant, other: Combatant) -> bool:
    """Returns whether two allies may trade places in the order.

    They may if their initiatives are equal. A house rule also allows it when no foe stands between them.
    """
    if one is other or one.side != other.side:
        return False
    if one.initiative is None or other.initiative is None:
        return False
    if play.fight.phase == "turns" and (one.reached or other.reached):
        return False
    # A tie counts only if the sender may read the ally's sheet, or it would give the ally's initiative away.
    if one.initiative.total == other.initiative.total and play.by.reads(play[other.character]):
        return True
    if not play.ruleset.allies_swap_freely:
        return False

    # Only those whom the sender can see count, or a refusal would point at a hidden foe.
    visible = order.seen(play)
    indexes = (visible.index(one), visible.index(other))
    between = visible[min(indexes) : max(indexes)]
    return all(combatant.side == one.side for combatant in between)


class Swap(EncounterCommand):
    """Has two allies trade places in the order. They must be tied or, by a house rule, have no foe between them."""

    type: Literal["swap"] = "swap"
    character: CharacterId
    ally: CharacterId

    def run(self, play: Play) -> None:
        one = order.combatant(play, self.character)
        other = order.combatant(play, self.ally)
        # Not even the GM can force a swap with someone who has no place in the order yet.
        if one is other or one.initiative is None or other.initiative is None:
            raise RuleError("cannot_swap")
        play.require_unless_forced(may_swap(play, one, other), "cannot_swap")
        # The initiative stays with the place, which keeps the order sorted for whoever joins later.
        replacements = {
            self.character: other.but(initiative=one.initiative),
            self.ally: one.but(initiative=other.initiative),
        }
        combatants = [replacements.get(combatant.character, combatant) for combatant in play.fight.combatants]
        play.change_fight(combatants=tuple(combatants))
        play.emit("swapped", character=play[self.character], ally=play[self.ally])


def check_zone(play: Play, zone: str | None) -> None:
    """Raises an error if the encounter has no zone of this name. None is always allowed."""
    if zone is not None:
        pick(dict.fromkeys(play.fight.zones), zone, "zone")


def check_reach(play: Play, attacker_id: str, target_id: str) -> None:
    """Raises RuleError if the two are in different zones, unless the GM forces it. Someone in no zone is near all."""
    attacker_zone = order.combatant(play, attacker_id).zone
    target_zone = order.combatant(play, target_id).zone
    in_reach = attacker_zone is None or target_zone is None or attacker_zone == target_zone
    play.require_unless_forced(in_reach, "out_of_reach", target=play[target_id].name)


class SetZone(EncounterCommand):
    """Puts a combatant in a zone, without it counting as a move."""

    gm_only = True
    type: Literal["set_zone"] = "set_zone"
    character: CharacterId
    zone: Label | None = Field(None, description="Null puts the combatant in no particular zone.")

    def run(self, play: Play) -> None:
        order.check_in_fight(play, self.character)
        check_zone(play, self.zone)
        play.change_combatant(self.character, zone=self.zone)
        play.emit("zone_set", character=play[self.character], zone=self.zone)


COMMANDS = (RollInitiative, SetInitiative, Swap, SetZone)
