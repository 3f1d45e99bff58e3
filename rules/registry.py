"""The games, and the commands that each one understands. The apps find a game here and nowhere else."""

from functools import cache

from rules.board import commands as board
from rules.core.commands import characters, clock, effects, lines, rows, stash, talk
from rules.core.commands.base import Address, Command
from rules.core.game import Game
from rules.core.groups import commands as groups
from rules.core.growth import commands as growth
from rules.core.stage import commands as stage
from rules.core.stage import sounds
from rules.core.text import Text
from rules.games.alpha.game import Alpha
from rules.games.arcana.game import Arcana
from rules.games.infinity.game import Infinity
from rules.tracker import commands as tracker
from rules.travel import commands as route

GAMES: dict[str, Game] = {}
"""This holds every game by its id, in the order that the home page lists them."""
ERRORS: dict[str, Text] = {}
"""This holds the sentence for every error code of every game."""

COMMON_COMMANDS: tuple[type[Command], ...] = (
    *characters.COMMANDS,
    *rows.COMMANDS,
    *effects.COMMANDS,
    *talk.COMMANDS,
    *lines.COMMANDS,
    *clock.COMMANDS,
    *stash.COMMANDS,
    *stage.COMMANDS,
    *sounds.COMMANDS,
    *groups.COMMANDS,
    *route.COMMANDS,
    *growth.COMMANDS,
    *board.COMMANDS,
)


def register(game: Game) -> None:
    """Adds a game. It must happen before the apps are imported, because they build the API's schema from the games."""
    GAMES[game.id] = game
    ERRORS.update(game.words.errors)


register(Alpha())
register(Infinity())
register(Arcana())


@cache
def commands(game: Game, address: Address) -> dict[str, type[Command]]:
    """Returns the commands that an address takes in a game, by their `type`."""
    if address == "encounter" and game.tracker is None:
        return {}
    available = list(COMMON_COMMANDS)
    if game.tracker:
        available += tracker.COMMANDS
    # The game's commands come last, so that one of them replaces a shared command of the same type.
    available += game.commands

    by_type = {}
    for command in available:
        if address in (command.address, *command.also_at):
            by_type[command.model_fields["type"].default] = command
    return by_type
