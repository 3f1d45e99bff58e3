"""Keeps a second server away from a SQLite database, and tells whether any server is using the database."""

from contextlib import AbstractContextManager, nullcontext

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from alpha_site import database
from core.live.relay import LISTENER

WHY_ONE = "SQLite cannot tell one process of another's changes, so open pages would go stale. Use PostgreSQL for more."


def only_server(workers: int = 1) -> AbstractContextManager[object]:
    """Takes the lock that a server holds on a SQLite database, and returns it for a `with` block to release.

    Raises CommandError if another server holds it, or if several workers would share it. PostgreSQL needs no lock.
    """
    if not database.is_sqlite():
        return nullcontext()
    if workers > 1:
        raise CommandError(f"--workers needs DATABASE_URL. {WHY_ONE}")

    from filelock import FileLock, Timeout  # A server on PostgreSQL never needs it.

    lock = FileLock(settings.DATA_DIR / "serve.lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        raise CommandError(f"Another server is already using the data in {settings.DATA_DIR}. {WHY_ONE}") from None


def _is_sqlite_locked() -> bool:
    try:
        with only_server():
            return False
    except CommandError:
        return True


def _has_postgres_listener() -> bool:
    """Looks for the named connection on which each server listens for the others' changes."""
    query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
    with connection.cursor() as cursor:
        cursor.execute(query, [LISTENER])
        return cursor.fetchone() is not None


def is_served() -> bool:
    """Returns whether a server is running on the database."""
    if database.is_sqlite():
        return _is_sqlite_locked()
    return _has_postgres_listener()
