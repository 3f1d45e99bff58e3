"""Copies of a SQLite database, taken while it is in use."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

from django.conf import settings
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


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _copy_live(target: Path) -> None:
    with replacing(target) as partial:
        copy_sqlite(settings.DATABASES["default"]["NAME"], partial)


def keep_copy(reason: str, write: Callable[[Path], None] = _copy_live) -> Path:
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
