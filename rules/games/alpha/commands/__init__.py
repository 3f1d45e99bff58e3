"""This package holds the commands that only Alpha has."""

from rules.core.growth.abilities import UseAbility
from rules.games.alpha.commands import checks, daylight, fighting, gauges, stances, travelling

COMMANDS = (
    *gauges.COMMANDS,
    *checks.COMMANDS,
    *stances.COMMANDS,
    *fighting.COMMANDS,
    *daylight.COMMANDS,
    *travelling.COMMANDS,
    UseAbility,
)
