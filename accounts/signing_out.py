"""What a guest must be told before their browser is signed out, whether by a button or by another sign-in."""

from dataclasses import dataclass

from django.http import HttpRequest

from accounts import addresses, links
from accounts.models import User
from accounts.sessions import is_held


@dataclass(frozen=True)
class GuestAtRisk:
    name: str
    personal_link: str | None
    """A held session is not shown it, because the link opens the whole account."""


def personal_link(request: HttpRequest) -> str | None:
    user = request.user
    if not isinstance(user, User) or not user.relies_on_link or is_held(request):
        return None
    return addresses.shareable(request, links.personal(user))


def guest_at_risk(request: HttpRequest, next_user: User | None = None) -> GuestAtRisk | None:
    """Returns the guest without a password whom this browser would stop being, if there is one."""
    user = request.user
    if not isinstance(user, User) or not user.relies_on_link or user == next_user:
        return None
    return GuestAtRisk(name=user.name, personal_link=personal_link(request))
