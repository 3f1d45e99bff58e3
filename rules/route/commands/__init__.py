"""The commands that are addressed to the route."""

from rules.route.commands import charting, outfitting, trading, travelling

COMMANDS = (*charting.COMMANDS, *outfitting.COMMANDS, *trading.COMMANDS, *travelling.COMMANDS)
