"""These API endpoints bring an adventure in, list a campaign's adventures, and take one out."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from campaigns.api.campaigns import check_unscoped
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import Seat, seat_in
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, admit_upload, long_import, slow, takes_upload
from table.adventures import bringing, listing, sharing, starting, taking_out, uploads
from table.adventures.bringing import Brought
from table.adventures.bringing_views import sender_of
from table.adventures.previews import Preview
from table.adventures.reading import open_adventure, title_from

takes_adventure = takes_upload(settings.LARGEST_CAMPAIGN, Pool.CAMPAIGN_IMPORT, checks_sender_first=True)


def _sender(request: Request, campaign_id: str | None) -> tuple[User, Seat | None]:
    if campaign_id is None:
        check_unscoped(request)
    return sender_of(request, campaign_id)


def bring_at_once(request: Request, campaign_id: str) -> Response:
    """Brings in the request's file without a preview, and shares nothing of it."""
    seat = seat_in(request, campaign_id).require_gm()
    admit_upload(request)
    file = uploaded(request)
    retry = retry_of(request)
    with open_adventure(file, title_from(file.name)) as opened:
        return reply(bringing.bring(seat, opened, (), retry), 201)


def upload_views(suffix: str) -> dict[str, Any]:
    """Returns the views for an upload. They serve a running campaign and a new one, under different operations."""

    @takes_adventure
    @documented(f"preview_adventure{suffix}", "POST", Preview, UPLOAD, 201)
    @api_view(["POST"])
    def preview(request: Request, campaign_id: str | None = None) -> Response:
        """Takes an adventure or a zip of Markdown notes, and says what it would add. Nothing is added yet."""
        user, seat = _sender(request, campaign_id)
        admit_upload(request)
        return reply(uploads.preview(user, seat, uploaded(request)), 201)

    @long_import
    @documented(f"bring_uploaded_adventure{suffix}", "POST", Brought, uploads.Choices, 201)
    @api_view(["POST"])
    def bring(request: Request, upload_id: str, campaign_id: str | None = None) -> Response:
        """Brings in an adventure that has been previewed. Sending this again gets the same answer."""
        user, seat = _sender(request, campaign_id)
        upload = uploads.find(user, seat, upload_id)
        return reply(uploads.bring(upload, seat, uploads.Choices.model_validate(json_body(request))), 201)

    @documented(f"get_adventure_progress{suffix}", "GET", uploads.UploadState)
    @api_view(["GET"])
    def progress(request: Request, upload_id: str, campaign_id: str | None = None) -> Response:
        """Says how far the import of an upload has come."""
        return reply(uploads.state_of(uploads.find(*_sender(request, campaign_id), upload_id)))

    @slow
    @documented(f"get_adventure_cover{suffix}", "GET", "image/webp")
    @api_view(["GET"])
    def cover(request: Request, upload_id: str, campaign_id: str | None = None) -> HttpResponse:
        """Returns the cover of an upload."""
        upload = uploads.find(*_sender(request, campaign_id), upload_id)
        return HttpResponse(uploads.cover_of(upload), content_type="image/webp")

    return {"preview": preview, "bring": bring, "progress": progress, "cover": cover}


@documented("list_adventures", "GET", Listing[listing.AdventureView])
@api_view(["GET"])
def adventures(request: Request, campaign_id: str) -> Response:
    """Lists the adventures that have been brought into the campaign. Only a GM may ask."""
    return reply(Listing(results=listing.adventures_in(seat_in(request, campaign_id), "api_picture")))


@slow
@documented("share_adventure_part", "POST", Receipt, sharing.Sharing, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def share(request: Request, campaign_id: str, arrival_id: str) -> Response:
    """Gives the players one of an adventure's waiting parts."""
    seat = seat_in(request, campaign_id).require_gm()
    part = sharing.Sharing.model_validate(json_body(request)).part
    return reply(sharing.share(seat, arrival_id, part, retry_of(request)))


@slow
@documented("preview_taking_out", "GET", taking_out.Removal, parameters=query_of(taking_out.TakingOut))
@documented("take_adventure_out", "POST", taking_out.Removal, taking_out.TakingOut, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def take_out(request: Request, campaign_id: str, arrival_id: str) -> Response:
    """Says what taking an adventure out would leave, or takes it out."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "GET":
        options = taking_out.TakingOut.model_validate({"force": request.GET.get("force", False)})
        return reply(taking_out.preview(seat, arrival_id, options))
    options = taking_out.TakingOut.model_validate(json_body(request))
    return reply(taking_out.take_out(seat, arrival_id, options, retry_of(request)))


@long_import
@documented("run_for_another_group", "POST", Brought, starting.AnotherGroup, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def run_again(request: Request, campaign_id: str) -> Response:
    """Makes a new campaign with this one's house rules and what was prepared in it."""
    seat = seat_in(request, campaign_id).require_gm()
    check_unscoped(request)
    group = starting.AnotherGroup.model_validate(json_body(request))
    return reply(starting.run_again(seat, group, retry_of(request)), 201)
