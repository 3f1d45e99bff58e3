"""Arcana's commands. All but `strain`, `use_ability` and those for called checks are addressed to the card table."""

from rules.core.growth.abilities import UseAbility
from rules.games.arcana.commands import apocrypha, calls, contests, hands, reveal, strain

COMMANDS = (
    *hands.COMMANDS,
    *contests.COMMANDS,
    *reveal.COMMANDS,
    *apocrypha.COMMANDS,
    *strain.COMMANDS,
    *calls.COMMANDS,
    UseAbility,
)
