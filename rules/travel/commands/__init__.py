"""The commands that are addressed to the route."""

from rules.travel.commands import chart, equipment, journey, market

COMMANDS = (*chart.COMMANDS, *equipment.COMMANDS, *market.COMMANDS, *journey.COMMANDS)
