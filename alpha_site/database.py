"""Creates the database, or brings it up to date, before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from alpha_site import copies

MIGRATION_LOCK = 0x414C5048
"""PostgreSQL names an advisory lock by a number. This one spells "ALPH"."""


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def has_tables(alias: str = "default") -> bool:
    """Returns whether Alpha Table has ever been set up in this database."""
    return "accounts_site" in connections[alias].introspection.table_names()


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Waits until no other process is migrating the database, and keeps them out until the block ends."""
    if is_sqlite():
        from filelock import FileLock  # A server on PostgreSQL never needs it.

        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _check_migrations_are_known(loader: MigrationLoader) -> None:
    for app_label, name in loader.applied_migrations:
        if app_label in copies.APPS and (app_label, name) not in loader.graph.nodes:
            raise CommandError("That data was saved by a newer version of Alpha Table. Upgrade to open it.")


def check_not_newer() -> None:
    """Raises CommandError if a newer version of Alpha Table has migrated the database."""
    _check_migrations_are_known(MigrationLoader(connection))


def is_behind(alias: str) -> bool:
    """Returns whether a database has migrations pending. Raises CommandError if it is from a newer version."""
    executor = MigrationExecutor(connections[alias])
    _check_migrations_are_known(executor.loader)
    newest_migrations = executor.loader.graph.leaf_nodes()
    return bool(executor.migration_plan(newest_migrations))


def _migrate() -> None:
    """Applies all pending migrations, or none of them.

    By itself, Django commits a migration before it records it, and the process could be stopped in between.
    """
    # SQLite's checks can only be switched off outside a transaction. Each migration still ends by running them.
    with connection.constraint_checks_disabled(), transaction.atomic():
        # An earlier version could be stopped like that at its first start. `fake_initial` accepts the tables it left.
        call_command("migrate", fake_initial=True, verbosity=0, skip_checks=True)


def _back_up_before_upgrade() -> None:
    import sqlite3  # A server on PostgreSQL needs it only for a backup.

    try:
        # Only one copy is taken a day, or an upgrade that fails at every restart would push out the last good one.
        copies.keep_daily_copy("before-upgrade")
    except (OSError, DatabaseError, sqlite3.Error) as error:
        message = f"Nothing was upgraded, because a backup cannot be written in {settings.DATA_DIR}: {error}"
        raise CommandError(message) from None


def prepare() -> None:
    """Creates the tables, or backs them up and upgrades them, if that is needed. Raises CommandError if it cannot."""
    try:
        with _migration_lock():
            if not is_behind("default"):
                return
            if has_tables():
                _back_up_before_upgrade()
            _migrate()
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error}") from None
