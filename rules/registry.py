"""The games, and the commands that each one understands. The apps find a game here and nowhere else."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from threading import Lock

from rules.board import commands as board
from rules.core.commands import characters, clock, effects, lines, rows, stash, talk
from rules.core.commands.base import Address, Command
from rules.core.game import Game
from rules.core.groups import commands as groups
from rules.core.growth import commands as growth
from rules.core.stage import commands as stage
from rules.core.stage import sounds
from rules.core.text import COMMON_WORDS, Text
from rules.core.updates import commands as updates
from rules.tracker import commands as tracker
from rules.travel import commands as route

ERRORS: dict[str, Text] = dict(COMMON_WORDS.errors)
"""This holds the sentence for every error code that can be raised: the shared ones, and those of each loaded game."""


class Games(Mapping[str, Game]):
    """Holds the games by id. Each is loaded on first use, because it takes megabytes and most servers play only one."""

    def __init__(self) -> None:
        self._class_names: dict[str, str] = {}
        self._loaded: dict[str, Game] = {}
        self._loading = Lock()

    def register(self, game_id: str, class_name: str) -> None:
        """Adds a game, whose class is named as `module:Class`."""
        self._class_names[game_id] = class_name

    def _load(self, game_id: str) -> None:
        with self._loading:
            # Another thread may have loaded it while this one waited.
            if game_id in self._loaded:
                return
            game_class = resolve_name(self._class_names[game_id])
            game = game_class()
            ERRORS.update(game.words.errors)
            self._loaded[game_id] = game

    def __getitem__(self, game_id: str) -> Game:
        if game_id not in self._loaded:
            self._load(game_id)
        return self._loaded[game_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._class_names)

    def __len__(self) -> int:
        return len(self._class_names)


# The home page lists the games in this order.
GAMES = Games()
GAMES.register("alpha", "rules.games.alpha.game:Alpha")
GAMES.register("infinity", "rules.games.infinity.game:Infinity")
GAMES.register("arcana", "rules.games.arcana.game:Arcana")

COMMON_COMMANDS: tuple[type[Command], ...] = (
    *characters.COMMANDS,
    *rows.COMMANDS,
    *updates.COMMANDS,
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
