"""Alpha's own commands."""

from rules.alpha.commands import checks, daylight, fighting, gauges, stances, travelling
from rules.growth.abilities import UseAbility

COMMANDS = (
    *gauges.COMMANDS,
    *checks.COMMANDS,
    *stances.COMMANDS,
    *fighting.COMMANDS,
    *daylight.COMMANDS,
    *travelling.COMMANDS,
    UseAbility,
)
