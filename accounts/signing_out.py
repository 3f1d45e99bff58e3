"""Gathers what a guest must be told before their browser is signed out, by a button or by another sign-in."""

from dataclasses import dataclass

from django.http import HttpRequest

from accounts import addresses, links
from accounts.models import User
from accounts.sessions import is_campaign_only


@dataclass(frozen=True)
class GuestAtRisk:
    """This guest has no password, so they could not come back without a link."""

    name: str
    personal_link: str | None


def personal_link_url(request: HttpRequest) -> str | None:
    """Returns the URL of the signed-in guest's personal link, or None if there is none to show."""
    user = request.user
    if not isinstance(user, User) or not user.relies_on_link:
        return None
    # The link opens the whole account, which a campaign-only session must not reach.
    if is_campaign_only(request):
        return None
    return addresses.shareable(request, links.personal_link_path(user))


def guest_at_risk(request: HttpRequest, next_user: User | None = None) -> GuestAtRisk | None:
    """Returns the guest with no password who is signed in here, unless they are the `next_user` to sign in."""
    user = request.user
    if not isinstance(user, User) or not user.relies_on_link or user == next_user:
        return None
    return GuestAtRisk(name=user.name, personal_link=personal_link_url(request))
