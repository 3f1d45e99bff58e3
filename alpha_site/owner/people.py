"""Lets the server's owner shut someone out, decide who may start campaigns, and make sign-in links."""

from django.db import transaction
from django.http import HttpRequest
from pydantic import Field

from accounts import links
from accounts.models import OneTimeLink, User
from accounts.sessions import signed_in
from campaigns.membership import access
from core.live.sign_outs import check_streams_of
from core.seats import token_of
from rules.core.base import Frozen
from rules.errors import MissingError, RuleError


class PersonEdit(Frozen):
    """Changes what a person may do. A field that is left out stays as it is."""

    active: bool | None = Field(None, description="False shuts them out, and keeps all that is theirs.")
    hosts: bool | None = Field(None, description="This says whether they may start campaigns.")


def check_owner(request: HttpRequest) -> None:
    """Raises MissingError unless the caller is the server's owner. A token for one campaign is refused too."""
    if not signed_in(request).owner:
        raise MissingError
    token = token_of(request)
    if token and token.campaign:
        raise MissingError


def find_person(user_id: str) -> User:
    """Returns the user with this id. Raises MissingError if there is none, or if it is a bot."""
    user = User.objects.filter(id=user_id, bot=False).first()
    if user is None:
        raise MissingError
    return user


def _shut_out(user: User) -> None:
    """Stops the user from signing in, and closes their links, their streams and the invitations that they know."""
    if user.owner:
        raise RuleError("owner_stays")
    was_active = user.is_active
    User.objects.filter(id=user.id).update(is_active=False)
    OneTimeLink.objects.filter(user=user).delete()
    if was_active:
        access.close_everywhere(user)
    # Each open page has a stream of live updates. This check ends theirs, now that they are not allowed any.
    check_streams_of(user.id)


@transaction.atomic
def edit_person(user: User, edit: PersonEdit) -> None:
    """Applies the edit. Raises RuleError if it would shut out an owner."""
    if edit.hosts is not None:
        User.objects.filter(id=user.id).update(hosts=edit.hosts)
    if edit.active is True:
        User.objects.filter(id=user.id).update(is_active=True)
    elif edit.active is False:
        _shut_out(user)


def issue_sign_in_link(user: User) -> str:
    """Returns the path of a one-time link to the user's whole account. Raises RuleError if they are shut out."""
    if not user.is_active:
        raise RuleError("is_shut_out", name=user.name)
    return links.issue_one_time_link(user)
