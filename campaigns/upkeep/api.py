from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import shareable
from campaigns.api.campaigns import CampaignView, SignInLink, campaign_view
from campaigns.upkeep import bin, deletion, server, storage_use
from core.api.helpers import Done, Listing, reply
from core.api.schema import documented
from core.seats import all_seats, seat_in, seat_in_the_bin
from core.storage import quotas
from core.web.bodies import json_body
from rules.core.base import Frozen, View


class Erasure(Frozen):
    force: bool = Field(False, description="Even though other players still have characters in it.")


class Storage(View):
    used: dict[str, int] = Field(description="In bytes.")
    limit: int


@documented("list_deleted_campaigns", "GET", Listing[CampaignView])
@api_view(["GET"])
def deleted_campaigns(request: Request) -> Response:
    """Those in the bin that the caller could restore."""
    seats = (each for each in all_seats(request) if each.campaign.binned and each.viewer.gm)
    return reply(Listing(results=list(map(campaign_view, seats))))


@documented("erase_campaign", "POST", Done, Erasure)
@api_view(["POST"])
def erase_campaign(request: Request, campaign_id: str) -> Response:
    """Deletes a campaign that is in the bin for good."""
    seat = seat_in_the_bin(request, campaign=campaign_id)
    deletion.erase_campaign(seat, Erasure.model_validate(json_body(request)).force)
    return reply(Done())


@documented("get_storage", "GET", Storage)
@api_view(["GET"])
def storage(request: Request, campaign_id: str) -> Response:
    campaign = seat_in(request, campaign_id).as_gm().campaign
    return reply(Storage(used=storage_use.measure(campaign), limit=quotas.limit_of(campaign)))


@documented("list_bin", "GET", Listing[bin.Binned])
@documented("put_in_bin", "POST", Done, bin.Thing)
@api_view(["GET", "POST"])
def campaign_bin(request: Request, campaign_id: str) -> Response:
    """It takes an archived page or character, or an image that nothing shows any more."""
    seat = seat_in(request, campaign_id)
    if request.method == "GET":
        return reply(Listing(results=bin.contents(seat)))
    bin.put(seat, bin.Thing.model_validate(json_body(request)))
    return reply(Done())


@documented("restore_from_bin", "POST", Done, bin.Thing)
@api_view(["POST"])
def restore(request: Request, campaign_id: str) -> Response:
    bin.restore(seat_in(request, campaign_id), bin.Thing.model_validate(json_body(request)))
    return reply(Done())


@documented("erase_from_bin", "POST", Done, bin.Thing)
@api_view(["POST"])
def erase(request: Request, campaign_id: str) -> Response:
    bin.erase(seat_in(request, campaign_id), bin.Thing.model_validate(json_body(request)))
    return reply(Done())


@documented("get_server", "GET", server.ServerView)
@api_view(["GET"])
def overview(request: Request) -> Response:
    """For the server's owner."""
    server.check_owner(request)
    return reply(server.overview())


@documented("edit_person", "PATCH", Done, server.PersonEdit)
@api_view(["PATCH"])
def person(request: Request, user_id: str) -> Response:
    server.check_owner(request)
    server.edit_person(server.find_person(user_id), server.PersonEdit.model_validate(json_body(request)))
    return reply(Done())


@documented("make_person_link", "POST", SignInLink, None, 201)
@api_view(["POST"])
def person_link(request: Request, user_id: str) -> Response:
    """It signs them in once, within a day."""
    server.check_owner(request)
    return reply(SignInLink(url=shareable(request, server.way_back_in(server.find_person(user_id)))), 201)
