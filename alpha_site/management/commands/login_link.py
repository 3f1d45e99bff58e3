"""This command lets the server's owner help someone who can no longer sign in."""

from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Q

from accounts import links
from accounts.models import User
from alpha_site import database
from alpha_site.management.commands.token import find_account


def _describe_guest(guest: User) -> str:
    """Returns a line that tells a guest apart from others of the same name."""
    campaign_names = guest.memberships.values_list("campaign__name", flat=True)
    campaigns = ", ".join(campaign_names) or "no campaign"
    last_sign_in = f"{guest.last_login:%Y-%m-%d %H:%M}" if guest.last_login else "never"
    return f"  {guest.username}  in {campaigns}; last signed in {last_sign_in}"


def _find_person(name: str) -> User:
    """Returns whoever has this user name. A guest's user name is never shown, so their name at the table will do too.

    Raises CommandError if nobody has the name, or if several guests do.
    """
    candidates = list(User.objects.filter(Q(username__iexact=name) | Q(name__iexact=name, guest=True)))
    is_username = any(user.username.casefold() == name.casefold() for user in candidates)
    if is_username or not candidates:
        return find_account(name)
    if len(candidates) == 1:
        return candidates[0]

    lines = [f"Several guests are called {name!r}. Give one of these user names instead:"]
    for guest in candidates:
        lines.append(_describe_guest(guest))
    raise CommandError("\n".join(lines))


class Command(BaseCommand):
    help = "Prints a one-time sign-in link, good for a day, after which a new password can be set."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's user name, or a guest's name at the table")
        default_address = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        parser.add_argument("--address", default=default_address, help="where the server is reached")

    def handle(self, *args: Any, name: str, address: str, **options: Any) -> None:
        # The server may not have been started since an upgrade, so the tables are brought up to date first.
        database.prepare()
        link_path = links.issue_one_time_link(_find_person(name))
        self.stdout.write(address.rstrip("/") + link_path)
