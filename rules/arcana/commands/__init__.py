"""Arcana's commands. All but `strain`, `use_ability` and the calls are addressed to the card table."""

from rules.arcana.commands import apocrypha, calls, contests, hands, strain
from rules.growth.abilities import UseAbility

COMMANDS = (*hands.COMMANDS, *contests.COMMANDS, *apocrypha.COMMANDS, *strain.COMMANDS, *calls.COMMANDS, UseAbility)
