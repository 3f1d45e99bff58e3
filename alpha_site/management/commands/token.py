"""This command issues an API token, and can make the account for it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts import tokens
from accounts.models import User
from alpha_site import database


def find_account(username: str) -> User:
    """Returns the account with this user name. Raises CommandError if there is none."""
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise CommandError(f"There is no account called {username!r}.") from None


def _find_or_create_account(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        pass
    try:
        return User.objects.create_user(username)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None


class Command(BaseCommand):
    help = "Prints a new API token as its last line."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's user name")
        parser.add_argument("--create", action="store_true", help="make the account if there is none")

    def handle(self, *args: Any, name: str, create: bool, **options: Any) -> None:
        database.prepare()
        if create:
            user = _find_or_create_account(name)
        else:
            user = find_account(name)
        self.stdout.write(tokens.issue(user, "command line"))
