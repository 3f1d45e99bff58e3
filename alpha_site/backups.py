"""A backup is a SQLite database, whichever database it came from.

So one `restore` reads them all, the ordinary migrations bring an old one up to date, and moving to PostgreSQL is a
backup and a restore.
"""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction

from accounts.models import User
from alpha_site import copies, database, exclusion
from alpha_site.owner.overview import LAST_BACKUP

READ = "backup_read"


def back_up(file: Path) -> None:
    if not database.has_tables():
        raise CommandError("There is nothing to back up: this database has never been used.")
    if database.is_sqlite() and file.resolve() == settings.DATABASES["default"]["NAME"]:
        raise CommandError("That is the database itself. Choose another file.")
    database.checked_executor("default")
    copies.copy_database(file)
    with suppress(OSError):
        (settings.DATA_DIR / LAST_BACKUP).touch()


def _check_and_upgrade(name: str) -> None:
    try:
        sound = connections[READ].cursor().execute("PRAGMA quick_check").fetchone() == ("ok",)
    except DatabaseError:
        sound = False
    if not (sound and database.has_tables(READ)):
        raise CommandError(f"{name} is not a backup of Alpha Table, or it is damaged.")
    if database.is_behind(READ):
        call_command("migrate", database=READ, verbosity=0, skip_checks=True)


def _make_way(force: bool) -> None:
    if not force and exclusion.is_served():
        raise CommandError("A server is using this database. Stop it first.")
    try:
        database.prepare()
    except CommandError:
        # It is damaged, or newer: just when a backup is wanted most.
        if not (force and database.is_sqlite()) or exclusion.is_served():
            raise
        connection.close()
        copies.set_aside()
        database.prepare()
    if User.objects.exists():
        if not force:
            raise CommandError("This database already has data. --force replaces all of it.")
        copies.keep_copy("before-restore", back_up)


def restore(file: Path, force: bool) -> None:
    """One transaction: if anything fails, the database is as it was."""
    with (
        TemporaryDirectory() as folder,
        copies.attached(Path(shutil.copyfile(file, Path(folder, "backup"))), READ),
    ):
        # The database of an installation that crashed has its last commits in a file beside it.
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{file}-wal", Path(folder, "backup-wal"))
        _check_and_upgrade(str(file))
        _make_way(force)
        models = copies.stored_models(apps)
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            copies.copy_rows(models, READ, "default")
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
