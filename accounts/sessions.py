"""Signing in without a password, and knowing who is signed in."""

from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.keys import new_id
from accounts.models import User

SECOND_TRY = timedelta(minutes=15)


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


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "every view needs a user unless it says otherwise"
    return request.user
