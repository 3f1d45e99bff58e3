"""Copies the database while it is in use. A copy is a SQLite file, whichever database it came from."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from threading import Event

from django.apps.registry import Apps
from django.conf import settings
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

APPS = (
    "accounts",
    "board",
    "campaigns",
    "catalogue",
    "combat",
    "films",
    "notifications",
    "route",
    "sheets",
    "stage",
    "vault",
    "sessions",
)
"""These are the labels of the apps whose rows make up an installation."""
COPY_ALIAS = "backup_written"
"""Django knows the copy that is being written by this database alias."""
COPIES_KEPT = 7
ROWS_PER_BATCH = 100
FIRST_LOOK_SECONDS = 5
LOOK_EVERY_SECONDS = 3600

logger = logging.getLogger(__name__)


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    """Yields a new file that only its owner can read. It takes the place of `file` if the block succeeds."""
    partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
    partial.touch(mode=0o600)
    try:
        yield partial
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _copy_sqlite(source: Path, target: Path) -> None:
    import sqlite3  # A server on PostgreSQL needs it only for a backup.

    with closing(sqlite3.connect(source, timeout=20)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        # In this mode the copy is one file, with no write-ahead log beside it.
        copy.execute("PRAGMA journal_mode=DELETE")
        # Free pages were copied too, with whatever was deleted from them. This drops them.
        copy.execute("VACUUM")


@contextmanager
def attached(file: Path, alias: str) -> Iterator[None]:
    """Makes a SQLite file one of Django's databases, under this alias, until the block ends."""
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file)}
    # Django fills in the missing settings, but insists on a database that is called "default".
    completed = connections.configure_settings({"default": database})
    connections.settings[alias] = completed["default"]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias]
        del connections.settings[alias]


def stored_models(registry: Apps) -> list[type[Model]]:
    """Returns a model for each table that a backup holds."""
    models = []
    for model in registry.get_models():
        if model._meta.app_label in APPS and not model._meta.proxy:
            models.append(model)
    return models


def copy_rows(models: list[type[Model]], source_alias: str, target_alias: str) -> None:
    """Copies every row of the models. Foreign keys are checked at the commit, so their order does not matter."""
    for model in models:
        rows = model._base_manager.using(source_alias).order_by("pk").iterator(chunk_size=ROWS_PER_BATCH)
        while True:
            batch = list(islice(rows, ROWS_PER_BATCH))
            if not batch:
                break
            model._base_manager.using(target_alias).bulk_create(batch)


def _latest_applied_migrations(loader: MigrationLoader) -> list[tuple[str, str]]:
    """Returns the app label and name of each applied migration that no other applied migration depends on."""
    applied = [key for key in loader.graph.nodes if key in loader.applied_migrations]
    latest = []
    for key in applied:
        dependants = loader.graph.node_map[key].children
        if not any(dependant.key in applied for dependant in dependants):
            latest.append(key)
    return latest


def _copy_postgres(file: Path) -> None:
    """Copies the tables as they are now, even if migrations are pending, so that it works before an upgrade."""
    loader = MigrationExecutor(connection).loader
    migrations = _latest_applied_migrations(loader)
    with attached(file, COPY_ALIAS):
        MigrationExecutor(connections[COPY_ALIAS]).migrate(migrations)
        models = stored_models(loader.project_state(migrations).apps)
        with transaction.atomic(), transaction.atomic(COPY_ALIAS):
            # Every table is then read as it was at one moment, while play goes on.
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            copy_rows(models, "default", COPY_ALIAS)


def copy_database(target: Path) -> None:
    """Writes a copy to the file. If that fails, any file that was there before is left as it was."""
    with _replacing(target) as partial:
        if connection.vendor == "sqlite":
            _copy_sqlite(settings.DATABASES["default"]["NAME"], partial)
        else:
            _copy_postgres(partial)


def _backups_folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _timestamp() -> str:
    return f"{timezone.now():%Y-%m-%d-%H%M%S}"


def keep_copy(reason: str, write: Callable[[Path], None] = copy_database) -> None:
    """Writes a copy into the backups folder. Of the copies taken for the same reason, only the newest few are kept."""
    folder = _backups_folder()
    write(folder / f"{reason}-{_timestamp()}.sqlite3")
    oldest_first = sorted(folder.glob(f"{reason}-*.sqlite3"))
    for old_copy in oldest_first[:-COPIES_KEPT]:
        old_copy.unlink()


def keep_daily_copy(reason: str = "daily") -> None:
    """Keeps a copy, unless one has been taken for this reason today."""
    todays_copies = list(_backups_folder().glob(f"{reason}-{timezone.now():%Y-%m-%d}-*"))
    if not todays_copies:
        keep_copy(reason)


def set_aside() -> None:
    """Moves a SQLite database that cannot be opened into the backups folder, with the files beside it."""
    database_file = settings.DATABASES["default"]["NAME"]
    timestamp = _timestamp()
    for file in database_file.parent.glob(f"{database_file.name}*"):
        file.replace(_backups_folder() / f"unreadable-{timestamp}-{file.name}")


def run_daily(stopping: Event) -> None:
    """Keeps one copy for each day on which the server runs, until `stopping` is set."""
    import sqlite3  # A server on PostgreSQL needs it only for a backup.

    stopping.wait(FIRST_LOOK_SECONDS)
    while not stopping.is_set():
        try:
            keep_daily_copy()
        except (OSError, sqlite3.Error) as error:
            logger.error("The daily backup failed: %s", error)
        stopping.wait(LOOK_EVERY_SECONDS)
