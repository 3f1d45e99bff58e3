"""無限恐怖's own commands."""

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

_PARTS = (
    harm,
    recovery,
    checks,
    resources,
    purchases,
    shopping,
    services,
    fighting,
    manoeuvres,
    genes,
    morals,
    downtime,
    films,
)
COMMANDS = tuple(command for part in _PARTS for command in part.COMMANDS)
