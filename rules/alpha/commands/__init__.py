"""Alpha's own commands."""

from rules.alpha.commands import checks, daylight, fighting, gauges, stances

COMMANDS = (*gauges.COMMANDS, *checks.COMMANDS, *stances.COMMANDS, *fighting.COMMANDS, *daylight.COMMANDS)
