"""This command writes `docs/rules` from the rules that the product shows. It is for developers."""

from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.reference.documents import documents


class Command(BaseCommand):
    help = "Brings docs/rules in step with the games' reference files."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing, and fail if a page is behind")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        folder = settings.PACKAGE.parent / "docs" / "rules"
        behind = []
        for file_name, text in documents().items():
            path = folder / file_name
            if not check:
                path.write_text(text, "utf-8")
            elif not path.exists() or path.read_text("utf-8") != text:
                behind.append(file_name)
        if behind:
            raise CommandError(f"docs/rules is out of date ({', '.join(behind)}): run `make translations`")
