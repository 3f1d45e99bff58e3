"""Arcana's commands. All but `strain`, `use_ability` and the calls are addressed to the card table."""

from rules.core.growth.abilities import UseAbility
from rules.games.arcana.commands import apocrypha, calls, contests, hands, strain

COMMANDS = (*hands.COMMANDS, *contests.COMMANDS, *apocrypha.COMMANDS, *strain.COMMANDS, *calls.COMMANDS, UseAbility)
