"""What a server loads before its first request, and so holds in memory even when it is idle."""

import os
import subprocess
import sys

import pytest

LOADED_ON_FIRST_USE = {
    "PIL", "cryptography", "defusedxml", "django.test", "drf_spectacular.openapi", "httpx", "openpyxl", "webpush",
    "yaml",
}  # fmt: skip

START_WITHOUT_SERVING = """
import sys
from alpha_site import cli

def load_the_site(arguments):
    import alpha_site.asgi, alpha_site.management.commands.serve, alpha_site.urls
    print(*sys.modules)
    import drf_spectacular.views

cli.execute_from_command_line = load_the_site
sys.argv = ["alpha-table", "serve"]
cli.main()
"""


# Nothing connects to the database, so PostgreSQL need not be there.
@pytest.mark.parametrize(
    ("database_url", "unused"),
    [("", {"psycopg.pq"}), ("postgres://alpha@127.0.0.1/unused", {"filelock", "sqlite3"})],
    ids=["sqlite", "postgres"],
)
def test_large_libraries_and_the_games_wait_for_their_first_use(tmp_path, database_url, unused):
    environment = os.environ | {
        "ALPHA_DATA_DIR": str(tmp_path),
        "DATABASE_URL": database_url,
        "DJANGO_SETTINGS_MODULE": "alpha_site.settings",
    }
    output = subprocess.check_output([sys.executable, "-c", START_WITHOUT_SERVING], env=environment, text=True)
    loaded = set(output.split())
    assert "alpha_site.urls" in loaded
    assert loaded & (LOADED_ON_FIRST_USE | unused) == set()
    # A module that asks `GAMES` for a game as it is imported would load it.
    assert {name for name in loaded if name.startswith("rules.games.")} == set()
