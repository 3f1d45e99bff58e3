"""The commands that prepare encounters from a lasting map, and that draw one of them into a fight there."""

from typing import Literal

from pydantic import Field

from rules.board import maps, waiting
from rules.board.base import MapCommand
from rules.board.fields import CellInput
from rules.board.standing import require_board_state
from rules.board.token_commands import put_near
from rules.core.base import Key, Label
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.text import say
from rules.errors import RuleError
from rules.tracker import foe_names, order, visibility
from rules.tracker.commands.roster import AddFoes, FoePlan, join
from rules.tracker.commands.scene import CreateEncounter, Start
from rules.tracker.opening import keep_opening
from rules.tracker.state import Combatant


class PlaceFoes(MapCommand, FoePlan):
    """Puts some copies of a foe from the library round a cell, where they wait in a secret encounter."""

    gm_only = True
    type: Literal["place_foes"] = "place_foes"
    cell: CellInput
    encounter: Key | None = Field(None, description="They join this encounter on the map, in place of a new one.")
    name: Label | None = Field(None, description="This names the new encounter. By default it has the foe's name.")

    def _encounter_to_join(self, play: Play) -> str:
        """Returns the id of the encounter that was asked for, or else of a new one."""
        if self.encounter:
            on_map = {encounter.id: encounter for encounter in maps.open_encounters_on(play, self.board)}
            return pick(on_map, self.encounter, "encounter").id
        foe = pick(play.ruleset.foes, self.foe, "foe")
        name = self.name or say(foe.name, play.by.language)
        with play.within(None):
            CreateEncounter(name=name, map=self.board).run(play)
            return play.fight.id

    def run(self, play: Play) -> None:
        encounter_id = self._encounter_to_join(play)
        plan = self.model_dump(include=set(FoePlan.model_fields))
        with play.within(encounter_id):
            AddFoes(encounter=encounter_id, **plan).run(play)
            put_near(play, play.result["characters"], self.cell)
        play.result["encounter"] = encounter_id


class FightHere(MapCommand):
    """Starts a fight with the foes in the party's sight who are in no encounter, such as the survivors of the last."""

    gm_only = True
    type: Literal["fight_here"] = "fight_here"

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        foe_ids = waiting.loose_foes(play, board_state)
        if not foe_ids:
            raise RuleError("nobody_to_fight")
        with play.within(None):
            CreateEncounter(name=board_state.board.name or play[foe_ids[0]].name, map=self.board).run(play)
            for foe_id in foe_ids:
                join(play, foe_id, side="foes", hidden=False, zone=None)
            Start(encounter=play.fight.id).run(play)


def _disband(play: Play) -> list[Combatant]:
    """Closes the encounter in play without a fight, and returns its NPCs. It can still be used again."""
    keep_opening(play)
    npcs = [combatant for combatant in order.present(play) if play[combatant.character].npc]
    for combatant in npcs:
        foe_names.give_letter(play, combatant.character)
    for combatant in npcs:
        play.change_combatant(combatant.character, left=True)
    play.change_fight(phase="closed")
    return npcs


class DrawIn(EncounterCommand):
    """Has the NPCs of another encounter that waits on the same map join this one. The other encounter is closed."""

    gm_only = True
    type: Literal["draw_in"] = "draw_in"
    other: Key

    def run(self, play: Play) -> None:
        other = play.encounters.get(self.other)
        is_on_same_map = other is not None and other.map is not None and other.map == play.fight.map
        if other is None or not is_on_same_map or other.phase != "preparation" or other.id == play.fight.id:
            raise RuleError("not_waiting_here")
        play.emit("drawn_in", name=other.name, only=GM_ONLY)
        with play.within(other.id):
            newcomers = _disband(play)

        # Those whom the players see go first, so that one of them rolls for their group.
        newcomers.sort(key=lambda newcomer: newcomer.hidden or not visibility.is_in_view(play, newcomer.character))
        for newcomer in newcomers:
            if play.fight.find(newcomer.character) is None:
                carried = {"library_name": newcomer.library_name, "group": newcomer.group}
                join(play, newcomer.character, newcomer.side, newcomer.hidden, zone=None, **carried)


COMMANDS = (PlaceFoes, FightHere, DrawIn)
