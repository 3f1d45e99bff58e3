"""Fetching a campaign and authorising its reader are one step. To an outsider, nothing is there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpRequest

from accounts.models import ApiToken, User
from accounts.sessions import campaigns_in_scope, visitor
from core.models import Campaign, Membership, Role
from core.storage import sql
from core.storage.snapshot import Snapshot
from core.web.language import current_language
from rules.characters import Viewer
from rules.errors import ForbiddenError, MissingError


def viewer_for(user_id: str, role: str) -> Viewer:
    return Viewer(id=user_id, gm=role == Role.GM, plays=role != Role.SPECTATOR, language=current_language())


@dataclass(frozen=True)
class Seat:
    campaign: Campaign
    user: User
    role: str
    via: str = ""
    """The name of the bot that is acting for the user."""

    @cached_property
    def viewer(self) -> Viewer:
        return viewer_for(self.user.id, self.role)

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.campaign)

    @property
    def role_name(self) -> str:
        return str(Role(self.role).label)

    def as_gm(self) -> "Seat":
        if self.role != Role.GM:
            raise ForbiddenError("gm_only")
        return self

    def as_player(self) -> "Seat":
        if self.role == Role.SPECTATOR:
            raise ForbiddenError("spectator")
        return self


def token_of(request: HttpRequest) -> ApiToken | None:
    token = getattr(request, "auth", None)
    return token if isinstance(token, ApiToken) else None


def _seats(request: HttpRequest, **where: Any) -> list[Seat]:
    user, token = visitor(request), token_of(request)
    memberships = Membership.objects.filter(user=user, **where).select_related("campaign")
    held_to = campaigns_in_scope(request)
    if held_to is not None:
        memberships = memberships.filter(campaign__in=held_to)
    return [Seat(each.campaign, user, each.role, token.via if token else "") for each in memberships]


def seats(request: HttpRequest, **where: Any) -> list[Seat]:
    """At tables, which a vault is not."""
    return _seats(request, campaign__binned=None, campaign__vault_of=None, **where)


def all_seats(request: HttpRequest) -> list[Seat]:
    """In the user's vaults and in the bin too."""
    return _seats(request)


def seat_in_the_bin(request: HttpRequest, **where: Any) -> Seat:
    return _only(_seats(request, campaign__binned__isnull=False, **where))


def _only(found: list[Seat]) -> Seat:
    if not found:
        raise MissingError
    return found[0]


def seat_in(request: HttpRequest, campaign_id: str) -> Seat:
    return _only(_seats(request, campaign=campaign_id, campaign__binned=None))


def seat_at(request: HttpRequest, key: str, kind: str) -> Seat:
    """The seat in the campaign that a character, an encounter or another state belongs to."""
    user, token = visitor(request), token_of(request)
    found = sql.campaign_at(key, kind, user.id)
    if found is None:
        raise MissingError
    campaign, role = found
    held_to = campaigns_in_scope(request)
    if held_to is not None and campaign.id not in held_to:
        raise MissingError
    return Seat(campaign, user, role, token.via if token else "")


def seat_with(request: HttpRequest, page_id: str) -> Seat:
    """The seat in the campaign that a page of the journal belongs to."""
    return _only(_seats(request, campaign__pages=page_id, campaign__binned=None))
