"""Backs up and restores a whole installation.

A backup is a SQLite database, whichever database it came from. So one `restore` reads them all, the ordinary
migrations bring an old one up to date, and moving to PostgreSQL is a backup and a restore.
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

BACKUP_ALIAS = "backup_read"
"""Django knows the backup that is being restored by this database alias."""


def back_up(file: Path) -> None:
    """Writes a backup to the file. Raises CommandError if the database is unused, or is from a newer version."""
    if not database.has_tables():
        raise CommandError("There is nothing to back up: this database has never been used.")
    if database.is_sqlite() and file.resolve() == settings.DATABASES["default"]["NAME"]:
        raise CommandError("That is the database itself. Choose another file.")
    database.check_not_newer()
    copies.copy_database(file)
    # The owner's page shows this file's date as the date of the last backup.
    with suppress(OSError):
        (settings.DATA_DIR / LAST_BACKUP).touch()


def _make_working_copy(file: Path, folder: Path) -> Path:
    """Copies a backup into the folder, so that upgrading it leaves the original as it is."""
    working_copy = folder / "backup"
    shutil.copyfile(file, working_copy)
    # The database of an installation that crashed has its last commits in a file beside it.
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{file}-wal", f"{working_copy}-wal")
    return working_copy


def _is_backup_sound() -> bool:
    try:
        verdict = connections[BACKUP_ALIAS].cursor().execute("PRAGMA quick_check").fetchone()
    except DatabaseError:
        return False
    return verdict == ("ok",) and database.has_tables(BACKUP_ALIAS)


def _prepare_database(force: bool) -> None:
    """Brings the database up to date. With `force`, a SQLite file that cannot be used is replaced by a new one."""
    try:
        database.prepare()
    except CommandError:
        # The database is damaged or from a newer version, which is just when a backup is needed most.
        may_replace = force and database.is_sqlite() and not exclusion.is_served()
        if not may_replace:
            raise
        connection.close()
        copies.set_aside()
        database.prepare()


def _make_way(force: bool) -> None:
    """Gets the database ready to be overwritten, and keeps a copy of any data in it.

    Without `force`, it raises CommandError if the database is in use or has data.
    """
    if not force and exclusion.is_served():
        raise CommandError("A server is using this database. Stop it first.")
    _prepare_database(force)
    if User.objects.exists():
        if not force:
            raise CommandError("This database already has data. --force replaces all of it.")
        copies.keep_copy("before-restore", back_up)


def _replace_all_rows() -> None:
    models = copies.stored_models(apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table = connection.ops.quote_name(model._meta.db_table)
            cursor.execute(f"DELETE FROM {table}")
        copies.copy_rows(models, BACKUP_ALIAS, "default")
        # The rows came with their ids, so PostgreSQL must be told where new ids start.
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def restore(file: Path, force: bool) -> None:
    """Replaces all data with the backup's. This is one transaction, so if anything fails, the data is as it was."""
    with TemporaryDirectory() as folder:
        working_copy = _make_working_copy(file, Path(folder))
        with copies.attached(working_copy, BACKUP_ALIAS):
            if not _is_backup_sound():
                raise CommandError(f"{file} is not a backup of Alpha Table, or it is damaged.")
            if database.is_behind(BACKUP_ALIAS):
                call_command("migrate", database=BACKUP_ALIAS, verbosity=0, skip_checks=True)
            _make_way(force)
            _replace_all_rows()
