"""Signing in without a password, and knowing who is signed in."""

from django.contrib.auth import login
from django.http import HttpRequest

from accounts.keys import new_id
from accounts.models import User


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def sign_in_new_guest(request: HttpRequest, name: str) -> User:
    guest = User.objects.create_user(f"guest-{new_id()}", name=name, guest=True)
    sign_in(request, guest)
    return guest


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "every view needs a user unless it says otherwise"
    return request.user
