"""Campaigns, their members and their invitations."""

from django.urls import reverse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import shareable
from accounts.limits import address_of
from accounts.sessions import signed_in
from campaigns.discord import settings as discord
from campaigns.membership import (
    campaign_bin,
    campaign_details,
    former_members,
    invitation_links,
    members,
    new_campaigns,
)
from campaigns.models import Invitation
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import Seat, seat_in, seat_in_the_bin, seats, token_of
from core.web.bodies import json_body, retry_of
from rules.core.base import View
from rules.errors import ForbiddenError


class CampaignView(View):
    id: str
    name: str
    system: str
    revision: int
    role: str
    archived: bool = False


class MemberView(View):
    id: str
    name: str
    role: str


class SignInLink(View):
    url: str


class InvitationView(View):
    code: str
    url: str
    role: str


class MemberChanged(View):
    invitations: list[InvitationView] = Field(description="These replace the ones that the member could know.")


def campaign_view(seat: Seat) -> CampaignView:
    campaign = seat.campaign
    return CampaignView(
        id=campaign.id,
        name=campaign.name,
        system=campaign.system,
        revision=campaign.revision,
        role=seat.role,
        archived=campaign.archived,
    )


def _invitation(request: Request, invitation: Invitation) -> InvitationView:
    url = shareable(request, reverse("join", args=[invitation.code]))
    return InvitationView(code=invitation.code, url=url, role=invitation.role)


def check_unscoped(request: Request) -> None:
    if (token := token_of(request)) and token.campaign:
        raise ForbiddenError("other_campaign")


@documented("list_campaigns", "GET", Listing[CampaignView])
@documented("create_campaign", "POST", CampaignView, new_campaigns.NewCampaign, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def campaigns(request: Request) -> Response:
    """The caller's campaigns. Whoever makes one is its GM."""
    if request.method == "GET":
        return reply(Listing(results=[campaign_view(seat) for seat in seats(request)]))
    check_unscoped(request)
    wanted = new_campaigns.NewCampaign.model_validate(json_body(request))
    made = new_campaigns.start_campaign(signed_in(request), wanted, retry_of(request))
    return reply(campaign_view(seat_in(request, made.id)), 201)


@documented("get_campaign", "GET", CampaignView)
@documented("rename_campaign", "PATCH", CampaignView, campaign_details.CampaignEdit)
@documented("delete_campaign", "DELETE", Done)
@api_view(["GET", "PATCH", "DELETE"])
def campaign(request: Request, campaign_id: str) -> Response:
    """A deleted campaign is in the bin for 30 days, where it is not there for anyone."""
    if request.method == "DELETE":
        campaign_bin.put_in_the_bin(seat_in(request, campaign_id))
        return reply(Done())
    if request.method == "PATCH":
        campaign_details.edit(
            seat_in(request, campaign_id).as_gm(), campaign_details.CampaignEdit.model_validate(json_body(request))
        )
    return reply(campaign_view(seat_in(request, campaign_id)))


@documented("restore_campaign", "POST", CampaignView)
@api_view(["POST"])
def restore(request: Request, campaign_id: str) -> Response:
    campaign_bin.restore(seat_in_the_bin(request, campaign=campaign_id))
    return reply(campaign_view(seat_in(request, campaign_id)))


@documented("list_members", "GET", Listing[MemberView])
@api_view(["GET"])
def member_list(request: Request, campaign_id: str) -> Response:
    snapshot = seat_in(request, campaign_id).snapshot
    views = [
        MemberView(id=seated.user_id, name=snapshot.names[seated.user_id], role=seated.role)
        for seated in snapshot.members
    ]
    return reply(Listing(results=views))


@documented("change_role", "PATCH", MemberChanged, members.RoleChoice)
@documented("remove_member", "DELETE", MemberChanged)
@api_view(["PATCH", "DELETE"])
def member(request: Request, campaign_id: str, user_id: str) -> Response:
    """The GM changes a role or removes a member; anyone may remove themselves."""
    seat = seat_in(request, campaign_id)
    role = members.RoleChoice.model_validate(json_body(request)).role if request.method == "PATCH" else None
    replacements = members.change_member(seat, user_id, role)
    return reply(MemberChanged(invitations=[_invitation(request, invitation) for invitation in replacements]))


@documented("make_sign_in_link", "POST", SignInLink, None, 201)
@api_view(["POST"])
def way_back_in(request: Request, campaign_id: str, user_id: str) -> Response:
    """For a guest with no password. It works once, within a day, and opens this campaign only."""
    check_unscoped(request)
    return reply(SignInLink(url=shareable(request, members.way_back_in(seat_in(request, campaign_id), user_id))), 201)


@documented("list_former_members", "GET", Listing[former_members.FormerMemberView])
@api_view(["GET"])
def former_list(request: Request, campaign_id: str) -> Response:
    """Those who sat at the campaign before it was imported, and have not been matched to a member."""
    return reply(Listing(results=former_members.waiting(seat_in(request, campaign_id).as_gm().snapshot)))


@documented("match_former_member", "POST", Done, former_members.Match)
@documented("forget_former_member", "DELETE", Done)
@api_view(["POST", "DELETE"])
def former_member(request: Request, campaign_id: str, former_id: str) -> Response:
    """Gives a member the old one's characters, pages and private lines. It cannot be undone."""
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "DELETE":
        former_members.forget(seat, former_id)
    else:
        former_members.match(seat, former_id, former_members.Match.model_validate(json_body(request)).user)
    return reply(Done())


@documented("list_invitations", "GET", Listing[InvitationView])
@documented("invite", "POST", InvitationView, members.RoleChoice, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def invitations(request: Request, campaign_id: str) -> Response:
    """An invitation may be used by any number of people until it is revoked."""
    seat, token = seat_in(request, campaign_id).as_gm(), token_of(request)
    if token and token.read_only:
        # Whoever reads an invitation can join with it, and then write.
        raise ForbiddenError("read_only")
    if request.method == "GET":
        return reply(Listing(results=[_invitation(request, each) for each in seat.campaign.invitations.all()]))
    role = members.RoleChoice.model_validate(json_body(request)).role
    return reply(_invitation(request, invitation_links.invite(seat, role, retry_of(request))), 201)


@documented("revoke_invitation", "DELETE", Done)
@api_view(["DELETE"])
def invitation(request: Request, campaign_id: str, code: str) -> Response:
    invitation_links.revoke(seat_in(request, campaign_id), code)
    return reply(Done())


@documented("accept_invitation", "POST", CampaignView)
@api_view(["POST"])
def accept(request: Request, code: str) -> Response:
    check_unscoped(request)
    joined = invitation_links.accept(signed_in(request), invitation_links.find_invitation(code, address_of(request)))
    return reply(campaign_view(seat_in(request, joined.campaign_id)))


@documented("get_webhook", "GET", discord.WebhookView)
@documented("set_webhook", "PUT", discord.WebhookView, discord.NewWebhook)
@documented("set_webhook_options", "PATCH", discord.WebhookView, discord.Options)
@documented("remove_webhook", "DELETE", discord.WebhookView)
@api_view(["GET", "PUT", "PATCH", "DELETE"])
def webhook(request: Request, campaign_id: str) -> Response:
    """The Discord channel that public rolls and turns are posted to."""
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "PUT":
        wanted = discord.NewWebhook.model_validate(json_body(request))
        discord.connect(seat, wanted.url, wanted.talk)
    if request.method == "PATCH":
        discord.set_options(seat, discord.Options.model_validate(json_body(request)))
    if request.method == "DELETE":
        discord.disconnect(seat)
    return reply(discord.webhook_view(seat))
