from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Q

from accounts import links
from accounts.models import User
from alpha_site import database
from alpha_site.management.commands.token import find_user


def _find(name: str) -> User:
    """A guest's user name is never shown, so the name at the table will do too."""
    database.prepare()
    found = list(User.objects.filter(Q(username__iexact=name) | Q(name__iexact=name, guest=True)))
    by_user_name = [user for user in found if user.username.casefold() == name.casefold()]
    if by_user_name or not found:
        return find_user(name)
    if len(found) == 1:
        return found[0]
    lines = [f"Several guests are called {name!r}. Give one of these user names instead:"]
    for user in found:
        campaigns = ", ".join(user.memberships.values_list("campaign__name", flat=True)) or "no campaign"
        lines.append(f"  {user.username}  in {campaigns}; last signed in {str(user.last_login or 'never')[:16]}")
    raise CommandError("\n".join(lines))


class Command(BaseCommand):
    help = "Prints a one-time sign-in link, good for a day, after which a new password can be set."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's user name, or a guest's name at the table")
        parser.add_argument(
            "--address", default=settings.PUBLIC_URL or "http://127.0.0.1:8000", help="where the server is reached"
        )

    def handle(self, *args: Any, name: str, address: str, **options: Any) -> None:
        self.stdout.write(address.rstrip("/") + links.issue_one_time_link(_find(name)))
