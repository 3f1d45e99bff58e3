from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from accounts import links
from alpha_site.management.commands.token import find_user


class Command(BaseCommand):
    help = "Prints a one-time sign-in link, good for a day, after which a new password can be set."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's user name")
        parser.add_argument(
            "--address", default=settings.PUBLIC_URL or "http://127.0.0.1:8000", help="where the server is reached"
        )

    def handle(self, *args: Any, name: str, address: str, **options: Any) -> None:
        self.stdout.write(address.rstrip("/") + links.one_time(find_user(name)))
