"""A developer's command: it needs the `dev` extras, but not gettext."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from alpha_site import translating


class Command(BaseCommand):
    help = "Brings the catalogues in step with the source, and zh-Hans in step with zh-Hant."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing, and fail if anything is behind")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        files, missing = translating.generate()
        faults = [f"no zh-Hant for {text!r}" for text in missing] + list(self.bring_in_step(files, check))
        if faults:
            raise CommandError("\n".join(faults))

    def bring_in_step(self, files: dict[Path, bytes], check: bool) -> Iterator[str]:
        for path, content in files.items():
            if path.exists() and path.read_bytes() == content:
                continue
            if check:
                yield f"{path.name} in {path.parent} is out of date: run `make translations`"
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
