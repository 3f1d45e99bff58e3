"""Copies of the database, taken while it is in use. A copy is a SQLite file, whichever database it came from."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Any

from django.conf import settings
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

APPS = (
    "accounts",
    "board",
    "campaigns",
    "catalogue",
    "combat",
    "films",
    "route",
    "sheets",
    "stage",
    "vault",
    "sessions",
)
"""Those whose rows make up an installation."""
WRITTEN = "backup_written"
KEPT = 7
FIRST_LOOK_SECONDS = 5
LOOK_EVERY_SECONDS = 3600

logger = logging.getLogger(__name__)


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A file that takes the place of another only once it is whole, and that only its owner can read."""
    partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
    partial.touch(mode=0o600)
    try:
        yield partial
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=20)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # Free pages are copied too, with whatever was deleted from them.
        copy.execute("VACUUM")


@contextmanager
def attached(file: Path, alias: str) -> Iterator[None]:
    wanted = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file)}}
    connections.settings[alias] = connections.configure_settings(wanted)["default"]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def stored_models(registry: Any) -> list[Any]:
    ours = [model for model in registry.get_models() if model._meta.app_label in APPS]
    return [model for model in ours if not model._meta.proxy]


def copy_rows(models: list[Any], source: str, target: str) -> None:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    for model in models:
        rows = model._base_manager.using(source).order_by("pk").iterator(chunk_size=100)
        while batch := list(islice(rows, 100)):
            model._base_manager.using(target).bulk_create(batch)


def _copy_postgres(file: Path) -> None:
    """As far as the database is migrated, so that it can be backed up before an upgrade."""
    loader = MigrationExecutor(connection).loader
    applied = [each for each in loader.graph.nodes if each in loader.applied_migrations]
    latest = [
        each for each in applied if not any(child.key in applied for child in loader.graph.node_map[each].children)
    ]
    with attached(file, WRITTEN):
        MigrationExecutor(connections[WRITTEN]).migrate(latest)
        with transaction.atomic(), transaction.atomic(WRITTEN):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            copy_rows(stored_models(loader.project_state(latest).apps), "default", WRITTEN)


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def copy_database(target: Path) -> None:
    with replacing(target) as partial:
        if connection.vendor == "sqlite":
            copy_sqlite(settings.DATABASES["default"]["NAME"], partial)
        else:
            _copy_postgres(partial)


def keep_copy(reason: str, write: Callable[[Path], None] = copy_database) -> Path:
    """Of the copies taken for each reason, the newest few are kept."""
    file = _folder() / f"{reason}-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
    write(file)
    for old in sorted(_folder().glob(f"{reason}-*.sqlite3"))[:-KEPT]:
        old.unlink()
    return file


def keep_daily_copy(reason: str = "daily") -> None:
    if not any(_folder().glob(f"{reason}-{timezone.now():%Y-%m-%d}-*")):
        keep_copy(reason)


def set_aside() -> None:
    """Moves a database that cannot be opened out of the way, without destroying it."""
    live, stamp = settings.DATABASES["default"]["NAME"], f"{timezone.now():%Y-%m-%d-%H%M%S}"
    for file in live.parent.glob(f"{live.name}*"):
        file.replace(_folder() / f"unreadable-{stamp}-{file.name}")


def run_daily(stopping: Event) -> None:
    wait = FIRST_LOOK_SECONDS
    while not stopping.wait(wait):
        wait = LOOK_EVERY_SECONDS
        try:
            keep_daily_copy()
        except (OSError, sqlite3.Error) as error:
            logger.error("The daily backup failed: %s", error)
