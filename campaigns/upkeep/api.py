"""These API endpoints show what a campaign stores, and work its bin."""

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.campaigns import CampaignView, campaign_view
from campaigns.upkeep import bin, deletion, storage_use
from core.api.helpers import Done, Listing, reply
from core.api.schema import documented
from core.seats import all_seats, seat_in, seat_in_the_bin
from core.storage import quotas
from core.web.bodies import json_body
from core.web.handling import slow
from rules.core.base import Frozen, View


class Erasure(Frozen):
    """Asks for a campaign to be deleted for good."""

    force: bool = Field(False, description="True deletes it even if other players still have characters in it.")


class Storage(View):
    """Shows how much a campaign stores, and how much it may."""

    used: dict[str, int] = Field(description="This gives the bytes that each kind of content takes.")
    limit: int


@documented("list_deleted_campaigns", "GET", Listing[CampaignView])
@api_view(["GET"])
def deleted_campaigns(request: Request) -> Response:
    """Lists the campaigns in the bin that the caller could restore."""
    campaigns = []
    for seat in all_seats(request):
        if seat.campaign.binned and seat.viewer.gm:
            campaigns.append(campaign_view(seat))
    return reply(Listing(results=campaigns))


@slow
@documented("erase_campaign", "POST", Done, Erasure)
@api_view(["POST"])
def erase_campaign(request: Request, campaign_id: str) -> Response:
    """Permanently deletes a campaign that is in the bin."""
    seat = seat_in_the_bin(request, campaign=campaign_id)
    erasure = Erasure.model_validate(json_body(request))
    deletion.erase_campaign_early(seat, erasure.force)
    return reply(Done())


@slow
@documented("get_storage", "GET", Storage)
@api_view(["GET"])
def storage(request: Request, campaign_id: str) -> Response:
    """Measures what the campaign stores. Only a GM may ask."""
    campaign = seat_in(request, campaign_id).require_gm().campaign
    return reply(Storage(used=storage_use.measure(campaign), limit=quotas.limit_of(campaign)))


@documented("list_bin", "GET", Listing[bin.Binned])
@documented("put_in_bin", "POST", Done, bin.Thing)
@api_view(["GET", "POST"])
def campaign_bin(request: Request, campaign_id: str) -> Response:
    """Lists the bin, or puts something in it. It takes an archived page or character, or an unused image."""
    seat = seat_in(request, campaign_id)
    if request.method == "GET":
        return reply(Listing(results=bin.contents(seat)))
    thing = bin.Thing.model_validate(json_body(request))
    bin.put(seat, thing)
    return reply(Done())


@documented("restore_from_bin", "POST", Done, bin.Thing)
@api_view(["POST"])
def restore(request: Request, campaign_id: str) -> Response:
    """Takes something out of the bin. A page or a character goes back to the archive."""
    seat = seat_in(request, campaign_id)
    thing = bin.Thing.model_validate(json_body(request))
    bin.restore(seat, thing)
    return reply(Done())


@slow
@documented("erase_from_bin", "POST", Done, bin.Thing)
@api_view(["POST"])
def erase(request: Request, campaign_id: str) -> Response:
    """Permanently deletes something that is in the bin."""
    seat = seat_in(request, campaign_id)
    thing = bin.Thing.model_validate(json_body(request))
    bin.erase(seat, thing)
    return reply(Done())
