"""This command fills the database from a backup."""

from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from alpha_site import backups


class Command(BaseCommand):
    help = "Fills the database from a backup, which may be of either database and of any earlier version."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="even if it has data or is in use; restart afterwards")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        try:
            backups.restore(file, force)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Nothing was restored: {error}") from None
        self.stdout.write(f"Restored {file}.")
