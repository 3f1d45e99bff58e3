"""A new game needs its own package, its own templates and one registration. `tests/fourth_game` is such a game."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_fourth_game_is_played_with_no_change_to_the_shared_code():
    # A game that is registered stays so, and this one is played in a process of its own. That process
    # uses SQLite, because on PostgreSQL it would share a test database with this one.
    environment = {
        name: value for name, value in os.environ.items() if name != "DATABASE_URL" and not name.startswith("PYTEST_")
    }
    arguments = ["-q", "-p", "no:cacheprovider", "--ds", "tests.fourth_game.settings", "tests/fourth_game/playing.py"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *arguments], cwd=ROOT, env=environment, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stdout + run.stderr
