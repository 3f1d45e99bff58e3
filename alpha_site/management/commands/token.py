from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts import tokens
from accounts.models import User
from alpha_site import database


def find_user(name: str, create: bool = False) -> User:
    database.prepare()
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        if not create:
            raise CommandError(f"There is no account called {name!r}.") from None
    try:
        return User.objects.create_user(name)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None


class Command(BaseCommand):
    help = "Prints a new API token as its last line."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's user name")
        parser.add_argument("--create", action="store_true", help="make the account if there is none")

    def handle(self, *args: Any, name: str, create: bool, **options: Any) -> None:
        self.stdout.write(tokens.issue(find_user(name, create), "command line"))
