"""The tests' settings, with Duel in the registry."""

from pathlib import Path

from rules.registry import GAMES
from tests.settings import *  # noqa: F403
from tests.settings import TEMPLATES

# A real game has this line in `rules/registry.py`.
GAMES.register("duel", "tests.fourth_game.duel:Duel")

# A real game keeps its templates in `templates/games/`, and needs no such line.
TEMPLATES[0]["DIRS"].append(Path(__file__).parent / "templates")
