"""Arcana's commands. All but `strain` are addressed to the card table."""

from rules.arcana.commands import apocrypha, contests, hands, strain

COMMANDS = (*hands.COMMANDS, *contests.COMMANDS, *apocrypha.COMMANDS, *strain.COMMANDS)
