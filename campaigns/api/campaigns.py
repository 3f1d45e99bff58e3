"""These endpoints list, start, rename, delete and restore campaigns."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.membership import campaign_bin, campaign_details, new_campaigns
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import Seat, seat_in, seat_in_the_bin, seats, token_of
from core.web.bodies import json_body, retry_of
from rules.core.base import View
from rules.errors import ForbiddenError


class CampaignView(View):
    """This is a campaign, with the caller's role in it."""

    id: str
    name: str
    system: str
    revision: int
    role: str
    archived: bool = False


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


def check_unscoped(request: Request) -> None:
    """Raises `ForbiddenError` if the caller's token is limited to one campaign."""
    token = token_of(request)
    if token and token.campaign:
        raise ForbiddenError("other_campaign")


@documented("list_campaigns", "GET", Listing[CampaignView])
@documented("create_campaign", "POST", CampaignView, new_campaigns.NewCampaign, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def campaigns(request: Request) -> Response:
    """Lists the caller's campaigns, or starts a new one with the caller as its GM."""
    if request.method == "GET":
        views = [campaign_view(seat) for seat in seats(request)]
        return reply(Listing(results=views))

    check_unscoped(request)
    new_campaign = new_campaigns.NewCampaign.model_validate(json_body(request))
    started = new_campaigns.start_campaign(signed_in(request), new_campaign, retry_of(request))
    return reply(campaign_view(seat_in(request, started.id)), 201)


@documented("get_campaign", "GET", CampaignView)
@documented("rename_campaign", "PATCH", CampaignView, campaign_details.CampaignEdit)
@documented("delete_campaign", "DELETE", Done)
@api_view(["GET", "PATCH", "DELETE"])
def campaign(request: Request, campaign_id: str) -> Response:
    """Reads, edits or deletes a campaign. A deleted campaign stays in the bin for 30 days, and nobody can open it."""
    seat = seat_in(request, campaign_id)
    if request.method == "DELETE":
        campaign_bin.put_in_the_bin(seat)
        return reply(Done())
    if request.method == "PATCH":
        seat.require_gm()
        edit = campaign_details.CampaignEdit.model_validate(json_body(request))
        campaign_details.edit(seat, edit)
        # The first seat still has the campaign as it was before the edit.
        seat = seat_in(request, campaign_id)
    return reply(campaign_view(seat))


@documented("restore_campaign", "POST", CampaignView)
@api_view(["POST"])
def restore(request: Request, campaign_id: str) -> Response:
    """Takes a deleted campaign out of the bin."""
    campaign_bin.restore(seat_in_the_bin(request, campaign=campaign_id))
    return reply(campaign_view(seat_in(request, campaign_id)))
