"""Arcana's commands. All but `strain` and the calls are addressed to the card table."""

from rules.arcana.commands import apocrypha, calls, contests, hands, strain

COMMANDS = (*hands.COMMANDS, *contests.COMMANDS, *apocrypha.COMMANDS, *strain.COMMANDS, *calls.COMMANDS)
