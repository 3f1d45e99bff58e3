"""Signs people in without a password, and says who is signed in.

A GM can make a sign-in link for a guest, and could open that link too. So the link starts a *campaign-only* session.
Such a session reaches that GM's campaign, and nothing else that belongs to the guest.
"""

from datetime import timedelta

from django.contrib.auth import HASH_SESSION_KEY, login
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts import arrivals
from accounts.keys import new_id
from accounts.models import ApiToken, OneTimeLink, User
from rules.errors import ForbiddenError

BACKEND = "django.contrib.auth.backends.ModelBackend"

GUEST_PREFIX = "guest-"
"""A guest's generated user name starts with this."""

RESEND_WINDOW = timedelta(minutes=15)
"""For this long, a browser that sends the join form again becomes the same guest."""

ALLOWED_CAMPAIGNS = "held_to"
"""Under this key, a campaign-only session maps each campaign's id to the id of the GM who made its link."""

session_rekeying = Signal()
"""This is sent with `old_key` and `new_key` when a device stays signed in under a new key, before the old one ends."""


def keep_signed_in(request: HttpRequest, user: User) -> None:
    """Keeps the present device signed in after a change of password, which ends all of the user's sessions.

    It does what Django's `update_session_auth_hash` does, but lets what belongs to the session follow it.
    """
    old_key = request.session.session_key
    request.session[HASH_SESSION_KEY] = user.get_session_auth_hash()
    request.session.create()
    session_rekeying.send(User, old_key=old_key, new_key=request.session.session_key)
    request.session.delete(old_key)


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend=BACKEND)
    if user.relies_on_link:
        arrivals.note(request, user)


def _guest_username(request: HttpRequest, name: str) -> str:
    """Returns a user name that stays the same while one browser keeps sending the same name.

    The browser is known by its CSRF cookie. Signing in replaces that cookie, so it stays only if the answer was lost.
    """
    browser_id = request.META.get("CSRF_COOKIE") or new_id()
    signature = salted_hmac("guest", f"{browser_id} {name}", algorithm="sha256")
    return GUEST_PREFIX + signature.hexdigest()[:16]


def _has_just_joined(guest: User) -> bool:
    if not guest.relies_on_link or guest.last_login is None:
        return False
    return guest.last_login > timezone.now() - RESEND_WINDOW


def sign_in_new_guest(request: HttpRequest, name: str) -> User:
    """Makes a guest and signs them in. A browser that had no answer and sends the form again gets the same guest."""
    fields = {"name": name, "guest": True, "password": make_password(None), "last_login": timezone.now()}
    guest, _ = User.objects.get_or_create(username=_guest_username(request, name), defaults=fields)
    if not _has_just_joined(guest):
        guest = User.objects.create(username=GUEST_PREFIX + new_id(), **fields)
    sign_in(request, guest)
    return guest


def sign_in_to_one_campaign(request: HttpRequest, guest: User, link: OneTimeLink) -> None:
    """Adds the link's campaign to those that the browser already reaches as this guest."""
    link_makers: dict[str, str] = {}
    if request.user.pk == guest.pk:
        if not is_campaign_only(request):
            # The browser already reaches the whole account.
            return
        link_makers = dict(request.session[ALLOWED_CAMPAIGNS])
    link_makers[link.campaign] = link.made_by
    login(request, guest, backend=BACKEND)
    request.session[ALLOWED_CAMPAIGNS] = link_makers
    arrivals.note(request, guest, link.campaign)


def lift_campaign_limit(request: HttpRequest, **signal_arguments: object) -> None:
    """Turns a campaign-only session into a full one.

    It runs at every sign-in, because Django keeps a session's data when the same user signs in again.
    """
    link_makers = request.session.pop(ALLOWED_CAMPAIGNS, None)
    if link_makers is not None:
        # A copy of the old session's cookie must not gain what this sign-in gives.
        request.session.cycle_key()


def end_links_made_by(gm_id: str, campaign_id: str) -> None:
    """Cancels a GM's sign-in links for a campaign, and ends the sessions that those links started."""
    OneTimeLink.objects.filter(campaign=campaign_id, made_by=gm_id).delete()
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        link_makers = session.get_decoded().get(ALLOWED_CAMPAIGNS, {})
        if link_makers.get(campaign_id) == gm_id:
            session.delete()


def campaigns_in_scope(request: HttpRequest) -> list[str] | None:
    """Returns the ids of the only campaigns that the request may reach, or None if it has no such limit."""
    token = getattr(request, "auth", None)
    if isinstance(token, ApiToken):
        if token.campaign:
            return [token.campaign]
        return None
    if is_campaign_only(request):
        return list(request.session[ALLOWED_CAMPAIGNS])
    return None


def is_campaign_only(request: HttpRequest) -> bool:
    """Says whether the request comes from a session that a GM's link started. One with an API token never does."""
    token = getattr(request, "auth", None)
    if isinstance(token, ApiToken):
        return False
    return ALLOWED_CAMPAIGNS in request.session


def check_full_session(request: HttpRequest) -> None:
    """Raises ForbiddenError if the request comes from a campaign-only session."""
    if is_campaign_only(request):
        raise ForbiddenError("signed_in_for_one_campaign")


def visitor(request: HttpRequest) -> User:
    """Returns the user, even of a campaign-only session. The caller must keep to `campaigns_in_scope`."""
    assert isinstance(request.user, User), "every view needs a user unless it says otherwise"
    return request.user


def signed_in(request: HttpRequest) -> User:
    """Returns the user, or raises ForbiddenError for a campaign-only session.

    Views that belong to no campaign get their user here, so all of them are closed to such a session.
    """
    check_full_session(request)
    return visitor(request)
