"""Alpha's own commands."""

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
