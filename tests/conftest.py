import gc
import os
import shutil
import sys
import threading
import time
from pathlib import Path
from random import Random

import pytest
import uvicorn
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import HealthCheck, settings

from alpha_site import quick_models
from core.storage.state_cache import STATES
from rules.dice.source import Dice
from tests.cast import Cast
from tests.discord import StandIn
from tests.nginx import NGINX
from tests.servers import INITDB

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The headless shell is the same engine without a window around it, and opens a page in much less time.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("chromium-browser")
WEBKIT = shutil.which("WebKitWebDriver")
NEEDS = {
    "webkit": (WEBKIT and shutil.which("Xvfb"), "WebKitWebDriver and Xvfb on PATH"),
    "browser": (CHROMIUM, "chromium on PATH"),
    "browser/test_nginx.py": (NGINX and shutil.which("openssl"), "nginx and openssl"),
    "hosting": (INITDB and sys.platform == "linux", "PostgreSQL on Linux"),
}
collect_ignore = [folder for folder, (found, _) in NEEDS.items() if not found]

# These tests depend on the database: locks, retries, raw SQL, JSON lookups, searching, notifying and erasing.
# They get the `postgres` marker, so that CI runs them on PostgreSQL too. Those in hosting start both kinds themselves.
DEPENDS_ON_THE_DATABASE = [
    "accounts",
    "alpha_site/test_gateway.py",
    "alpha_site/test_routes.py",
    "campaigns/discord",
    "campaigns/journal",
    "campaigns/log",
    "campaigns/membership",
    "campaigns/notifications",
    "campaigns/search",
    "campaigns/test_images.py",
    "campaigns/test_tools.py",
    "campaigns/transfer",
    "campaigns/upkeep",
    "core/live",
    "core/storage",
    "core/web",
    "sheets/catalogue",
    "sheets/import_export/test_moving.py",
    "sheets/test_characters.py",
    "sheets/test_histories.py",
    "sheets/vault",
]


def pytest_configure():
    for folder in collect_ignore if os.environ.get("CI") else ():
        raise pytest.UsageError(f"CI must run the {folder} tests, which need {NEEDS[folder][1]}.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    paths = {Path(__file__).parent / name for name in DEPENDS_ON_THE_DATABASE}
    assert all(path.exists() for path in paths), "DEPENDS_ON_THE_DATABASE names a path that is gone."
    for item in items:
        if item.path in paths or paths.intersection(item.path.parents):
            item.add_marker("postgres")
    if connection.vendor != "postgresql":
        items[:] = [item for item in items if not item.get_closest_marker("postgres_only")]


def pytest_collection_finish():
    # What is loaded by now stays for good, so the garbage collector need not walk it. The server does the same.
    gc.freeze()
    gc.set_threshold(20_000, 10, 100)
    # The tests meet the models as the server has them.
    quick_models.switch_on()


@pytest.fixture(scope="session", autouse=True)
def _no_permission_rows():
    """The site uses neither Django's permissions nor its content types, which every flush would create again."""
    from django.contrib.contenttypes.management import create_contenttypes

    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


def pytest_terminal_summary(terminalreporter):
    for folder in collect_ignore:
        terminalreporter.write_line(f"The {folder} tests were left out: they need {NEEDS[folder][1]}.", yellow=True)


@pytest.fixture(autouse=True)
def _nothing_remembered():
    cache.clear()
    STATES.clear()


@pytest.fixture(autouse=True)
def _seeded_dice(monkeypatch, request):
    """A test gets the same rolls at every run, so that it cannot fail by chance."""
    # The dice also make ids, which must differ from those of any other test or seed.
    random = Random(request.node.nodeid)
    monkeypatch.setattr("core.storage.commands.new_dice", lambda: Dice(random))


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


@pytest.fixture
def push_service(settings):
    from tests.push import PushService

    with PushService() as service:
        settings.PUSH_ORIGIN = service.origin
        yield service
        for subscriber in service.subscribers.values():
            subscriber.answering.set()
        service.shutdown()
