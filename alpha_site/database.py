"""Bringing the database up to date before a command uses it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from alpha_site import copies

MIGRATION_LOCK = 0x414C5048


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def has_tables(alias: str = "default") -> bool:
    return "accounts_site" in connections[alias].introspection.table_names()


@contextmanager
def _alone() -> Iterator[None]:
    if is_sqlite():
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def checked_executor(alias: str) -> MigrationExecutor:
    executor = MigrationExecutor(connections[alias])
    if {
        each for each in executor.loader.applied_migrations if each[0] in copies.APPS
    } - executor.loader.graph.nodes.keys():
        raise CommandError("That data was saved by a newer version of Alpha Table. Upgrade to open it.")
    return executor


def is_behind(alias: str) -> bool:
    executor = checked_executor(alias)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate() -> None:
    """All or nothing: by itself, Django commits a migration before it records it, and can be stopped in between."""
    # SQLite's checks can only be switched off outside a transaction. Each migration still ends by running them.
    with connection.constraint_checks_disabled(), transaction.atomic():
        # `fake_initial` takes up a first start that an earlier version left in just that state.
        call_command("migrate", fake_initial=True, verbosity=0, skip_checks=True)


def _back_up_before_upgrade() -> None:
    try:
        # Once a day, or an upgrade that fails at every restart would push out the last good copy.
        copies.keep_daily_copy("before-upgrade")
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise CommandError(
            f"Nothing was upgraded, because a backup cannot be written in {settings.DATA_DIR}: {error}"
        ) from None


def prepare() -> None:
    try:
        with _alone():
            if is_behind("default"):
                if has_tables():
                    _back_up_before_upgrade()
                _migrate()
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error}") from None
