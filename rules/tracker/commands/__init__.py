"""The commands of a fight, whatever the game."""

from rules.tracker.commands import again, looting, places, roster, scene, turns

COMMANDS = (*scene.COMMANDS, *roster.COMMANDS, *places.COMMANDS, *turns.COMMANDS, *again.COMMANDS, *looting.COMMANDS)
