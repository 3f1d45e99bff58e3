"""This command writes a backup of the installation."""

import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from alpha_site import backups


class Command(BaseCommand):
    help = "Writes the whole installation, images too, to one file. It is safe while the server runs."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            backups.back_up(file)
        except (OSError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"Cannot write {file}: {error}") from None
        self.stdout.write(f"Saved {file}. It holds every secret, so keep it private.")
