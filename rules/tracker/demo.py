"""Stages a demo from its data: characters for players to claim, and a fight that is ready to play."""

from typing import Any

from rules.board.demo import lay_out
from rules.core.commands.characters import create
from rules.core.commands.rows import AddRow
from rules.core.play import Play
from rules.core.text import say
from rules.tracker.commands.places import SetInitiative, SetZone
from rules.tracker.commands.roster import AddFoes, Join
from rules.tracker.commands.scene import CreateEncounter, SetScene, Start
from rules.tracker.flow import settle


def prepare(play: Play, demo: dict[str, Any], secret: bool = False) -> dict[str, Any]:
    """Returns each combatant's part of the data, by its id."""
    language = play.by.language
    CreateEncounter(name=say(demo["name"], language), scene=say(demo["scene"], language), secret=secret).perform(play)
    encounter, zones = play.fight.id, [say(zone, language) for zone in demo["zones"]]
    SetScene(encounter=encounter, zones=tuple(zones)).perform(play)
    cast = []
    for hero in demo["heroes"]:
        character = create(play, say(hero["name"], language), hero["sheet"]).id
        for rows, templates in hero["gear"].items():
            for template in templates:
                AddRow(character=character, rows=rows, template=template).perform(play)
        Join(encounter=encounter, character=character, side="party").perform(play)
        cast.append((character, hero))
    for foe in demo["foes"]:
        AddFoes(encounter=encounter, foe=foe["foe"], hidden=foe.get("hidden", False)).perform(play)
        cast.append((play.result["characters"][0], foe))
    for character, part in cast:
        SetInitiative(encounter=encounter, character=character, total=part["initiative"]).perform(play)
        SetZone(encounter=encounter, character=character, zone=zones[part["zone"]]).perform(play)
    lay_out(play, demo["board"], dict(cast))
    # The log opens on the fight, not on its making.
    play.events.clear()
    return dict(cast)


def stage(play: Play, demo: dict[str, Any]) -> dict[str, Any]:
    cast = prepare(play, demo)
    Start(encounter=play.fight.id).perform(play)
    settle(play)
    return cast
