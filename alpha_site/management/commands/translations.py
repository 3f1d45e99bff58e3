"""This command updates the translation files. It is for developers, and needs the `dev` extras but not gettext."""

from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from alpha_site import translating


def _is_up_to_date(path: Path, content: bytes) -> bool:
    return path.exists() and path.read_bytes() == content


class Command(BaseCommand):
    help = "Brings the catalogues in step with the source, and zh-Hans in step with zh-Hant."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing, and fail if anything is behind")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        translations = translating.generate()
        faults = [f"no zh-Hant for {message!r}" for message in translations.untranslated]
        for path, content in translations.files.items():
            if _is_up_to_date(path, content):
                continue
            if check:
                faults.append(f"{path.name} in {path.parent} is out of date: run `make translations`")
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        if faults:
            raise CommandError("\n".join(faults))
