"""Signing in without a password, and knowing who is signed in.

A GM can make a guest a sign-in link, and could open it too. The session that it starts is therefore *held*: it reaches
that GM's campaign, and nothing that belongs to the person.
"""

from datetime import timedelta
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.keys import new_id
from accounts.models import ApiToken, OneTimeLink, User
from rules.errors import ForbiddenError

SECOND_TRY = timedelta(minutes=15)
HELD_TO = "held_to"
"""The key under which a held session keeps its campaigns' ids, each with the id of the GM who made its link."""


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def sign_in_new_guest(request: HttpRequest, name: str) -> User:
    """A browser that sends the form again, having had no answer, becomes the same guest.

    It is known by its CSRF cookie, which the answer would have replaced.
    """
    browser = request.META.get("CSRF_COOKIE") or new_id()
    username = "guest-" + salted_hmac("guest", f"{browser} {name}", algorithm="sha256").hexdigest()[:16]
    fields = {"name": name, "guest": True, "password": make_password(None), "last_login": timezone.now()}
    guest, _ = User.objects.get_or_create(username=username, defaults=fields)
    if not (guest.relies_on_link and guest.last_login and guest.last_login > timezone.now() - SECOND_TRY):
        guest = User.objects.create(username=f"guest-{new_id()}", **fields)
    sign_in(request, guest)
    return guest


def sign_in_to_one_campaign(request: HttpRequest, guest: User, link: OneTimeLink) -> None:
    """Adds the link's campaign to what the browser already reaches as this guest."""
    campaigns: dict[str, str] = {}
    if request.user.pk == guest.pk:
        if not is_held(request):
            return
        campaigns = dict(request.session[HELD_TO])
    campaigns[link.campaign] = link.made_by
    sign_in(request, guest)
    request.session[HELD_TO] = campaigns


def release_hold(request: HttpRequest, **details: Any) -> None:
    """Runs at every sign-in, because Django keeps a session's data when the same user signs in again."""
    if request.session.pop(HELD_TO, None) is not None:
        # A copy of the held session's cookie must not gain what this sign-in gives.
        request.session.cycle_key()


def end_links_made_by(gm_id: str, campaign_id: str) -> None:
    """Cancels a GM's sign-in links for a campaign, and ends the sessions that they started."""
    OneTimeLink.objects.filter(campaign=campaign_id, made_by=gm_id).delete()
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        campaigns = session.get_decoded().get(HELD_TO, {})
        if campaigns.get(campaign_id) == gm_id:
            session.delete()


def held_campaigns(request: HttpRequest) -> list[str] | None:
    """Returns the ids of the only campaigns that the request may reach, or None if it has no such limit."""
    token = getattr(request, "auth", None)
    if isinstance(token, ApiToken):
        return [token.campaign] if token.campaign else None
    if is_held(request):
        return list(request.session[HELD_TO])
    return None


def is_held(request: HttpRequest) -> bool:
    """Says whether the request comes from a session that a GM's link started."""
    if isinstance(getattr(request, "auth", None), ApiToken):
        return False
    return HELD_TO in request.session


def check_not_held(request: HttpRequest) -> None:
    if is_held(request):
        raise ForbiddenError("signed_in_for_one_campaign")


def visitor(request: HttpRequest) -> User:
    """Returns the user, even of a held session. The caller must keep to `held_campaigns`."""
    assert isinstance(request.user, User), "every view needs a user unless it says otherwise"
    return request.user


def signed_in(request: HttpRequest) -> User:
    """Returns the user. It refuses a held session, so a view that is outside any campaign is closed to one."""
    check_not_held(request)
    return visitor(request)
