import os
import shutil
import threading
import time

import pytest
import uvicorn
from hypothesis import HealthCheck, settings

from tests.cast import Cast
from tests.discord import StandIn

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
collect_ignore = [] if CHROMIUM else ["browser"]


def pytest_configure():
    if os.environ.get("CI") and not CHROMIUM:
        raise pytest.UsageError("CI must run the browser tests, and there is no chromium on PATH.")


def pytest_terminal_summary(terminalreporter):
    if not CHROMIUM:
        terminalreporter.write_line("The browser tests were left out: there is no chromium on PATH.", yellow=True)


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
