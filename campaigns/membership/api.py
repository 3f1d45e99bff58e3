"""These are the API's endpoints for members, invitations, former members and bots."""

from django.urls import reverse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import outside_line, shareable
from accounts.limits import address_of
from accounts.reach import Reach, reach_of_links
from accounts.sessions import signed_in
from campaigns.api.campaigns import CampaignView, campaign_view, check_unscoped
from campaigns.membership import bots, former_members, invitation_links, members, ways_back
from campaigns.models import Invitation
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import seat_in, token_of
from core.web.bodies import json_body, retry_of
from rules.core.base import View
from rules.errors import ForbiddenError


class MemberView(View):
    """This is a member of a campaign. The id is that of their user."""

    id: str
    name: str
    role: str


class SignInLink(View):
    """Whoever opens this link is signed in as the person for whom it was made."""

    url: str


class GuestLink(View):
    """Whoever opens this link is signed in as this member, for this campaign only."""

    id: str
    name: str
    url: str


class InvitationView(View):
    """Whoever opens this link, or accepts its code, joins the campaign in this role."""

    code: str
    url: str
    role: str
    reach: Reach


class MemberChanged(View):
    """This is the answer when a member has been removed or given another role."""

    invitations: list[InvitationView] = Field(description="These replace the ones that the member could know.")


def _invitation_view(request: Request, invitation: Invitation) -> InvitationView:
    url = outside_line(shareable(request, reverse("join", args=[invitation.code])))
    return InvitationView(code=invitation.code, url=url, role=invitation.role, reach=reach_of_links(request))


@documented("list_members", "GET", Listing[MemberView])
@api_view(["GET"])
def member_list(request: Request, campaign_id: str) -> Response:
    """Lists the campaign's members with their roles."""
    snapshot = seat_in(request, campaign_id).snapshot
    views = []
    for member in snapshot.members:
        views.append(MemberView(id=member.user_id, name=snapshot.names[member.user_id], role=member.role))
    return reply(Listing(results=views))


@documented("change_role", "PATCH", MemberChanged, members.RoleChoice)
@documented("remove_member", "DELETE", MemberChanged)
@api_view(["PATCH", "DELETE"])
def change_member(request: Request, campaign_id: str, user_id: str) -> Response:
    """Lets the GM change a member's role or remove them. Anyone may remove themselves."""
    seat = seat_in(request, campaign_id)
    role = None
    if request.method == "PATCH":
        role = members.RoleChoice.model_validate(json_body(request)).role
    new_invitations = members.change_member(seat, user_id, role)
    views = [_invitation_view(request, invitation) for invitation in new_invitations]
    return reply(MemberChanged(invitations=views))


@documented("make_sign_in_link", "POST", SignInLink, None, 201)
@api_view(["POST"])
def sign_in_link(request: Request, campaign_id: str, user_id: str) -> Response:
    """Makes a link for a guest who has no password. It works once, within a day, and opens this campaign only."""
    check_unscoped(request)
    seat = seat_in(request, campaign_id)
    url = shareable(request, ways_back.for_one_guest(seat, user_id).path)
    return reply(SignInLink(url=outside_line(url)), 201)


@documented("make_sign_in_links", "POST", Listing[GuestLink], None, 201)
@api_view(["POST"])
def sign_in_links(request: Request, campaign_id: str) -> Response:
    """Makes such a link for every guest who has no password. Each replaces any that the guest has not used."""
    check_unscoped(request)
    seat = seat_in(request, campaign_id)
    views = []
    for way_back in ways_back.for_every_guest(seat):
        url = outside_line(shareable(request, way_back.path))
        views.append(GuestLink(id=way_back.user_id, name=way_back.name, url=url))
    return reply(Listing(results=views), 201)


@documented("list_former_members", "GET", Listing[former_members.FormerMemberView])
@api_view(["GET"])
def former_member_list(request: Request, campaign_id: str) -> Response:
    """Lists those who sat at the campaign before it was imported, and have not been matched to a member."""
    seat = seat_in(request, campaign_id).require_gm()
    return reply(Listing(results=former_members.waiting(seat.snapshot)))


@documented("match_former_member", "POST", Done, former_members.Match)
@documented("forget_former_member", "DELETE", Done)
@api_view(["POST", "DELETE"])
def former_member(request: Request, campaign_id: str, former_id: str) -> Response:
    """Gives a member the former one's characters, pages and private lines, or forgets them. It cannot be undone."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "DELETE":
        former_members.forget(seat, former_id)
    else:
        match = former_members.Match.model_validate(json_body(request))
        former_members.match(seat, former_id, match.user)
    return reply(Done())


@documented("list_invitations", "GET", Listing[InvitationView])
@documented("invite", "POST", InvitationView, members.RoleChoice, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def invitation_list(request: Request, campaign_id: str) -> Response:
    """Lists the invitations, or makes one. Any number of people may use an invitation until it is revoked."""
    seat = seat_in(request, campaign_id).require_gm()
    token = token_of(request)
    if token and token.read_only:
        # Whoever reads an invitation can join with it, and then write.
        raise ForbiddenError("read_only")

    if request.method == "GET":
        views = [_invitation_view(request, invitation) for invitation in seat.campaign.invitations.all()]
        return reply(Listing(results=views))

    choice = members.RoleChoice.model_validate(json_body(request))
    invitation = invitation_links.invite(seat, choice.role, retry_of(request))
    return reply(_invitation_view(request, invitation), 201)


@documented("revoke_invitation", "DELETE", Done)
@api_view(["DELETE"])
def revoke_invitation(request: Request, campaign_id: str, code: str) -> Response:
    """Revokes an invitation. Those who have already joined with it stay."""
    invitation_links.revoke(seat_in(request, campaign_id), code)
    return reply(Done())


@documented("accept_invitation", "POST", CampaignView)
@api_view(["POST"])
def accept_invitation(request: Request, code: str) -> Response:
    """Makes the caller a member of the invitation's campaign, and returns that campaign."""
    check_unscoped(request)
    user = signed_in(request)
    invitation = invitation_links.find_invitation(code, address_of(request))
    membership = invitation_links.accept(user, invitation)
    return reply(campaign_view(seat_in(request, membership.campaign_id)))


@documented("list_bots", "GET", Listing[bots.BotView])
@documented("make_bot", "POST", bots.MadeBot, bots.NewBot, 201)
@api_view(["GET", "POST"])
def bot_list(request: Request, campaign_id: str) -> Response:
    """Lists the campaign's bots, or lets the GM make one.

    If a bot already has that name, it gets a new token instead. A bot is removed as any member is.
    """
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        seat.require_gm()
        new_bot = bots.NewBot.model_validate(json_body(request))
        return reply(bots.make(seat, new_bot), 201)
    views = bots.bots_in(seat.snapshot, seat.viewer)
    return reply(Listing(results=list(views)))


@documented("link_bot", "PUT", Done, bots.Linking)
@api_view(["PUT"])
def link_bot(request: Request, campaign_id: str, user_id: str) -> Response:
    """Lets the bot act for the caller, when it sends this handle as `Acting-For`."""
    seat = seat_in(request, campaign_id)
    linking = bots.Linking.model_validate(json_body(request))
    bots.link(seat, user_id, linking)
    return reply(Done())
