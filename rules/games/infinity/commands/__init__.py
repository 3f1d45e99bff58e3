"""This package holds the commands that only 無限恐怖 has."""

from rules.games.infinity.commands import (
    checks,
    downtime,
    fighting,
    films,
    genes,
    harm,
    manoeuvres,
    morals,
    purchases,
    recovery,
    resources,
    services,
    shopping,
)

COMMANDS = (
    *harm.COMMANDS,
    *recovery.COMMANDS,
    *checks.COMMANDS,
    *resources.COMMANDS,
    *purchases.COMMANDS,
    *shopping.COMMANDS,
    *services.COMMANDS,
    *fighting.COMMANDS,
    *manoeuvres.COMMANDS,
    *genes.COMMANDS,
    *morals.COMMANDS,
    *downtime.COMMANDS,
    *films.COMMANDS,
)
