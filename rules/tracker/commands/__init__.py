"""The commands of a fight, which every game with a tracker has."""

from rules.tracker.commands import loot, on_map, places, reuse, roster, scene, turns

COMMANDS = (
    *scene.COMMANDS,
    *roster.COMMANDS,
    *places.COMMANDS,
    *turns.COMMANDS,
    *reuse.COMMANDS,
    *loot.COMMANDS,
    *on_map.COMMANDS,
)
