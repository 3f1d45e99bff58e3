"""Alpha's own commands."""

from rules.alpha.commands import checks, fighting, gauges, stances

COMMANDS = (*gauges.COMMANDS, *checks.COMMANDS, *stances.COMMANDS, *fighting.COMMANDS)
