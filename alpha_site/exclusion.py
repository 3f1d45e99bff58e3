"""Knowing whether a server is using the database."""

from contextlib import AbstractContextManager, nullcontext

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock, Timeout

from alpha_site import database
from core.live.relay import LISTENER

WHY_ONE = "SQLite cannot tell one process of another's changes, so open pages would go stale. Use PostgreSQL for more."


def only_server(workers: int = 1) -> AbstractContextManager[object]:
    if not database.is_sqlite():
        return nullcontext()
    if workers > 1:
        raise CommandError(f"--workers needs DATABASE_URL. {WHY_ONE}")
    try:
        return FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(f"Another server is already using the data in {settings.DATA_DIR}. {WHY_ONE}") from None


def is_served() -> bool:
    if not database.is_sqlite():
        with connection.cursor() as cursor:
            query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
            cursor.execute(query, [LISTENER])
            return cursor.fetchone() is not None
    try:
        with only_server():
            return False
    except CommandError:
        return True
