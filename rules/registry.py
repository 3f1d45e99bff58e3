"""The games, and the commands that each understands. The apps find a game here and nowhere else."""

from functools import cache
from typing import Any

from rules.board import commands as board
from rules.core.commands import characters, clock, effects, lines, rows, stash, talk
from rules.core.commands.base import Address, Command
from rules.core.game import Game
from rules.core.growth import commands as growth
from rules.core.stage import commands as stage
from rules.games.alpha.game import Alpha
from rules.games.arcana.game import Arcana
from rules.games.infinity.game import Infinity
from rules.tracker import commands as tracker
from rules.travel import commands as route

GAMES: dict[str, Game] = {game.id: game for game in (Alpha(), Infinity(), Arcana())}
COMMON_COMMANDS = tuple(
    each
    for part in (characters, rows, effects, talk, lines, clock, stash, stage, route, growth)
    for each in part.COMMANDS
)
ERRORS = {code: text for game in GAMES.values() for code, text in game.words.errors.items()}


@cache
def commands(game: Game, address: Address) -> dict[str, type[Command]]:
    """The commands that one address takes, by their `type`."""
    of_fights = (*tracker.COMMANDS, *board.COMMANDS) if game.tracker else ()
    known: tuple[Any, ...] = (*COMMON_COMMANDS, *of_fights, *game.commands)
    return {command.model_fields["type"].default: command for command in known if command.address == address}
