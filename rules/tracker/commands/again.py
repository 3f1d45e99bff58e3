"""Preparing an encounter once, and using it more than once."""

from typing import Literal

from rules.board.ground import ground_of
from rules.board.reusing import lay_again
from rules.commands.base import EncounterCommand
from rules.commands.characters import create
from rules.play import Play
from rules.tracker.commands.roster import join
from rules.tracker.commands.scene import CreateEncounter


class Reuse(EncounterCommand):
    """Prepares a secret copy of any encounter, even a closed one, with its board. Library foes are new and unhurt."""

    gm_only = True
    for_closed = True
    type: Literal["reuse"] = "reuse"

    def run(self, play: Play) -> None:
        old, ground, copies = play.fight, ground_of(play), {}
        CreateEncounter(name=old.name, scene=old.scene, zones=old.zones, secret=True).run(play)
        for each in old.combatants:
            character = play[each.character]
            if each.left and old.phase == "preparation":
                continue
            if character.extra:
                sheet = character.sheet.model_validate(character.sheet.model_dump() | each.unlooted)
                character = create(play, character.name, sheet.unhurt(), copied=True, npc=True, extra=True)
            if not character.archived:
                join(play, character.id, each.side, each.hidden, each.zone)
                copies[each.character] = character.id
        if ground:
            lay_again(play, ground, copies)


COMMANDS = (Reuse,)
