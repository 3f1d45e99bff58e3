"""無限恐怖's own commands."""

from rules.infinity.commands import checks, downtime, fighting, harm, purchases, recovery, resources

COMMANDS = (
    *harm.COMMANDS,
    *recovery.COMMANDS,
    *checks.COMMANDS,
    *resources.COMMANDS,
    *purchases.COMMANDS,
    *fighting.COMMANDS,
    *downtime.COMMANDS,
)
