"""Decides which of a campaign's open streams may still be sent anything."""

from collections.abc import Collection
from operator import attrgetter
from typing import NamedTuple

from accounts.models import ApiToken, User
from core.live.messages import Subscription
from core.models import Membership
from core.storage import sql

_all_fields_of = attrgetter(*[field.attname for field in User._meta.concrete_fields])


class Standing(NamedTuple):
    role: str
    password_stamp: str
    """A session holds this hash of its user's password. A new password leaves the old sessions behind."""


def _valid_credentials(streams: Collection[Subscription]) -> set[str | None]:
    """Returns the streams' tokens and session keys that are still good, with None for a stream that has none."""
    token_ids = [stream.token for stream in streams if stream.token]
    session_keys = [stream.session for stream in streams if stream.session]
    valid: set[str | None] = {None}
    if token_ids:
        valid.update(ApiToken.objects.filter(id__in=token_ids).values_list("pk", flat=True))
    valid.update(sql.open_sessions(session_keys))
    return valid


class Audience:
    """A campaign's members, as they were last read."""

    def __init__(self) -> None:
        self._members: list[object] = []
        self._standings: dict[str, Standing] = {}

    def update(self, members: list[Membership]) -> bool:
        """Takes the members as they are now. Returns whether anything about them has changed, even a name."""
        roles_and_users: list[object] = [(member.role, _all_fields_of(member.user)) for member in members]
        if roles_and_users == self._members:
            return False
        standings = {}
        for member in members:
            if member.user.is_active:
                standings[member.user_id] = Standing(member.role, member.user.get_session_auth_hash())
        self._standings = standings
        self._members = roles_and_users
        return True

    def still_allowed(self, streams: Collection[Subscription]) -> set[Subscription]:
        """Returns the streams whose users still have the same role and password, and whose sign-in still holds."""
        valid = _valid_credentials(streams)
        allowed = set()
        for stream in streams:
            standing = self._standings.get(stream.user)
            if standing is None or standing.role != stream.role:
                continue
            if stream.token not in valid or stream.session not in valid:
                continue
            if stream.password_stamp in (None, standing.password_stamp):
                allowed.add(stream)
        return allowed
