import os
import shutil
import sys
import threading
import time

import pytest
import uvicorn
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from core.storage import records
from tests.cast import Cast
from tests.discord import StandIn
from tests.servers import INITDB

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WEBKIT = shutil.which("WebKitWebDriver")
NEEDS = {
    "webkit": (WEBKIT and shutil.which("Xvfb"), "WebKitWebDriver and Xvfb on PATH"),
    "browser": (CHROMIUM, "chromium on PATH"),
    "hosting": (INITDB and sys.platform == "linux", "PostgreSQL on Linux"),
}
collect_ignore = [folder for folder, (found, _) in NEEDS.items() if not found]


def pytest_configure():
    for folder in collect_ignore if os.environ.get("CI") else ():
        raise pytest.UsageError(f"CI must run the {folder} tests, which need {NEEDS[folder][1]}.")


def pytest_terminal_summary(terminalreporter):
    for folder in collect_ignore:
        terminalreporter.write_line(f"The {folder} tests were left out: they need {NEEDS[folder][1]}.", yellow=True)


@pytest.fixture(autouse=True)
def _nothing_remembered():
    cache.clear()
    records.decode.cache_clear()
    records.decode_large.cache_clear()


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def live_cast(transactional_db):
    """A cast whose writes are committed, for other threads and the server to see."""
    return Cast()


@pytest.fixture(scope="session")
def _served(django_db_setup):
    from alpha_site.server import Server, listen

    listener, server = listen("127.0.0.1", 0), Server()
    # Without the background threads, which would go on using the database between tests.
    thread = threading.Thread(target=uvicorn.Server.run, args=(server, [listener]), daemon=True)
    thread.start()
    while not server.started and thread.is_alive():
        time.sleep(0.01)
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture
def site(_served, transactional_db):
    """The address of the real server, on the tests' database."""
    return _served


@pytest.fixture
def discord():
    with StandIn() as stand_in:
        yield stand_in
        stand_in.shutdown()
