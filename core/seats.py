"""Finds the seat of the user who sent a request. A seat is one user's place in one campaign.

A view gets its campaign only through a seat, so fetching it and checking who may see it are one step. For an outsider,
these functions raise `MissingError`, exactly as if the campaign did not exist.
"""

from dataclasses import dataclass
from functools import cached_property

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
    """Returns a member as the rules know them, reading in the language that is active now."""
    return Viewer(id=user_id, gm=role == Role.GM, plays=role != Role.SPECTATOR, language=current_language())


@dataclass(frozen=True)
class Seat:
    """A user's place in one campaign, as it was when the request read it."""

    campaign: Campaign
    user: User
    role: str
    via: str = ""
    """This is the name of the bot that is acting for the user, if one is."""
    chosen_group: str | None = None
    """The request asks to look at this group of a split party, and to act in it."""

    @cached_property
    def viewer(self) -> Viewer:
        viewer = viewer_for(self.user.id, self.role)
        if not self.campaign.has_split:
            return viewer
        return self.stored.placed(viewer, self.chosen_group)

    @cached_property
    def stored(self) -> Snapshot:
        """The campaign's states as they are stored, which are read as they are needed."""
        return Snapshot(self.campaign)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The campaign's states as the viewer's group knows them. They include secrets, whatever the role."""
        return self.stored.seen_by(self.viewer) if self.campaign.has_split else self.stored

    def require_gm(self) -> "Seat":
        """Returns this seat. Raises `ForbiddenError` unless it is a GM's."""
        if self.role != Role.GM:
            raise ForbiddenError("gm_only")
        return self

    def require_player(self) -> "Seat":
        """Returns this seat. Raises `ForbiddenError` if it is a spectator's, so a GM passes too."""
        if self.role == Role.SPECTATOR:
            raise ForbiddenError("spectator")
        return self


def token_of(request: HttpRequest) -> ApiToken | None:
    """Returns the API token that a request was sent with, or None if it has none."""
    token = getattr(request, "auth", None)
    return token if isinstance(token, ApiToken) else None


def seat_in(request: HttpRequest, campaign_id: str) -> Seat:
    """Returns the user's seat in a campaign that is not in the bin."""
    user = visitor(request)
    return _seat_within_scope(request, user, sql.campaign_of_member(campaign_id, user.id))


def seat_for_record(request: HttpRequest, key: str, kind: str) -> Seat:
    """Returns the user's seat in the campaign that a character, an encounter or another record belongs to.

    It does not check that the user may see the record itself.
    """
    user = visitor(request)
    return _seat_within_scope(request, user, sql.campaign_at(key, kind, user.id))


def _seat_within_scope(request: HttpRequest, user: User, campaign_and_role: tuple[Campaign, str] | None) -> Seat:
    """Returns the seat that has been found, unless there is none or the request is limited to other campaigns."""
    if campaign_and_role is None:
        raise MissingError
    campaign, role = campaign_and_role

    allowed_campaign_ids = campaigns_in_scope(request)
    if allowed_campaign_ids is not None and campaign.id not in allowed_campaign_ids:
        raise MissingError
    return Seat(campaign, user, role, _bot_name(request), _chosen_group(request))


def seat_for_page(request: HttpRequest, page_id: str) -> Seat:
    """Returns the user's seat in the campaign that a page of the journal belongs to."""
    return _one_seat(request, campaign__pages=page_id, campaign__binned=None)


def seat_in_the_bin(request: HttpRequest, **filters: object) -> Seat:
    """Returns the user's seat in a campaign that is in the bin. The filters on `Membership` say which."""
    return _one_seat(request, campaign__binned__isnull=False, **filters)


def seats(request: HttpRequest, **filters: object) -> list[Seat]:
    """Returns the user's seats that match some filters on `Membership`. Vaults and the bin are left out."""
    return _matching_seats(request, campaign__binned=None, campaign__vault_of=None, **filters)


def all_seats(request: HttpRequest) -> list[Seat]:
    """Returns all the user's seats, including those in their vaults and in the bin."""
    return _matching_seats(request)


def _one_seat(request: HttpRequest, **filters: object) -> Seat:
    matching_seats = _matching_seats(request, **filters)
    if not matching_seats:
        raise MissingError
    return matching_seats[0]


def _matching_seats(request: HttpRequest, **filters: object) -> list[Seat]:
    user = visitor(request)
    memberships = Membership.objects.filter(user=user, **filters).select_related("campaign")
    # A token, or a session that a GM's sign-in link has started, may be limited to some of the user's campaigns.
    allowed_campaign_ids = campaigns_in_scope(request)
    if allowed_campaign_ids is not None:
        memberships = memberships.filter(campaign__in=allowed_campaign_ids)

    bot_name = _bot_name(request)
    group = _chosen_group(request)
    return [Seat(membership.campaign, user, membership.role, bot_name, group) for membership in memberships]


def _chosen_group(request: HttpRequest) -> str | None:
    """Returns the group that a request's address names. A page's script sends the page's own as a header."""
    return request.GET.get("group") or request.META.get("HTTP_X_GROUP")


def _bot_name(request: HttpRequest) -> str:
    """Returns the name of the bot that sent a request for its user, or an empty text if none did."""
    token = token_of(request)
    return token.via if token else ""
