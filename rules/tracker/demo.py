"""Builds a game's demo from its `demo.toml`: characters for players to claim, and a fight that is ready to play."""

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

TomlTable = dict[str, Any]


def _add_hero(play: Play, hero: TomlTable) -> str:
    """Creates a player character with their gear, adds them to the encounter, and returns their id."""
    name = say(hero["name"], play.by.language)
    character_id = create(play, name, hero["sheet"]).id
    for list_name, templates in hero["gear"].items():
        for template in templates:
            AddRow(character=character_id, rows=list_name, template=template).perform(play)
    Join(encounter=play.fight.id, character=character_id, side="party").perform(play)
    return character_id


def _add_foe(play: Play, foe: TomlTable) -> str:
    """Adds one foe from the library to the encounter, and returns its id."""
    AddFoes(encounter=play.fight.id, foe=foe["foe"], hidden=foe.get("hidden", False)).perform(play)
    character_id: str = play.result["characters"][0]
    return character_id


def prepare(play: Play, demo: TomlTable, secret: bool = False) -> dict[str, TomlTable]:
    """Creates the demo's encounter and leaves it in preparation.

    Returns each combatant's table from the file, by the id of the character that was made from it.
    """
    language = play.by.language
    CreateEncounter(name=say(demo["name"], language), scene=say(demo["scene"], language), secret=secret).perform(play)
    encounter_id = play.fight.id
    zones = [say(zone, language) for zone in demo["zones"]]
    SetScene(encounter=encounter_id, zones=tuple(zones)).perform(play)

    cast = {}
    for hero in demo["heroes"]:
        character_id = _add_hero(play, hero)
        cast[character_id] = hero
    for foe in demo["foes"]:
        character_id = _add_foe(play, foe)
        cast[character_id] = foe

    for character_id, combatant in cast.items():
        SetInitiative(encounter=encounter_id, character=character_id, total=combatant["initiative"]).perform(play)
        SetZone(encounter=encounter_id, character=character_id, zone=zones[combatant["zone"]]).perform(play)
    lay_out(play, demo["board"], cast)

    # The log should begin with the fight, and not with the steps that built it.
    play.events.clear()
    return cast


def stage(play: Play, demo: TomlTable) -> dict[str, TomlTable]:
    """Creates the demo's encounter and starts its fight. Returns each combatant's table, by character id."""
    cast = prepare(play, demo)
    Start(encounter=play.fight.id).perform(play)
    settle(play)
    return cast
