"""These are the API's endpoints for the journal's pages, their history, their images and the handout."""

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.journal import reading, schemas, views, writing
from campaigns.models import Page
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import Seat, seat_for_page, seat_in
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.core.base import View


class NewImage(View):
    """This is an image that has just been uploaded."""

    id: str
    markdown: str = Field(description="Put this in a page. Players can fetch the image while they can read it there.")


def _reply_with_page(seat: Seat, page: Page, status: int = 200) -> Response:
    return reply(reading.page_view(seat.campaign, page, seat.viewer), status)


@documented("list_pages", "GET", Listing[schemas.PageSummary], parameters=[OpenApiParameter("archived", bool)])
@documented("create_page", "POST", schemas.PageView, schemas.NewPage, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def page_list(request: Request, campaign_id: str) -> Response:
    """Lists the pages, with the latest changed first, or creates one.

    A GM's new page is secret unless its `visibility` is `table`.
    """
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        draft = schemas.NewPage.model_validate(json_body(request))
        page = writing.create_page(seat, draft, retry_of(request))
        return _reply_with_page(seat, page, 201)

    archived = request.query_params.get("archived") == "true"
    pages = reading.visible_pages(seat.campaign, seat.viewer, archived)
    return reply(Listing(results=reading.page_summaries(pages, seat.viewer)))


@documented("get_page", "GET", schemas.PageView)
@documented("edit_page", "PATCH", schemas.PageView, schemas.PageEdit, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH"])
def page_detail(request: Request, page_id: str) -> Response:
    """Reads or edits a page."""
    seat = seat_for_page(request, page_id)
    if request.method == "PATCH":
        edit = schemas.PageEdit.model_validate(json_body(request))
        page = writing.edit_page(seat, page_id, edit, retry_of(request))
    else:
        page = reading.find_page(seat.campaign, page_id, seat.viewer)
    return _reply_with_page(seat, page)


@documented("list_versions", "GET", Listing[schemas.VersionView], parameters=query_of(schemas.HistoryQuery))
@api_view(["GET"])
def history(request: Request, page_id: str) -> Response:
    """Lists a page's versions, newest first."""
    seat = seat_for_page(request, page_id)
    query = schemas.HistoryQuery.model_validate(request.query_params.dict())
    page = reading.find_page(seat.campaign, page_id, seat.viewer)
    versions, next_skip = reading.history_page(page, seat.viewer, query.skip)
    next_url = None
    if next_skip:
        next_url = replace_query_param(request.build_absolute_uri(), "skip", next_skip)
    return reply(Listing(results=versions, next=next_url))


@documented("delete_version", "DELETE", Done)
@api_view(["DELETE"])
def delete_version(request: Request, page_id: str, version_id: str) -> Response:
    """Lets the GM delete a version for good. If it was shown as a handout, it leaves the replay too."""
    writing.delete_version(seat_for_page(request, page_id), page_id, version_id)
    return reply(Done())


@documented("restore_version", "POST", schemas.PageView, schemas.Restoring)
@api_view(["POST"])
def restore_version(request: Request, page_id: str, version_id: str) -> Response:
    """Brings back an earlier version of a page."""
    seat = seat_for_page(request, page_id)
    options = schemas.Restoring.model_validate(json_body(request))
    page = writing.restore_version(seat, page_id, version_id, options.force)
    return _reply_with_page(seat, page)


@documented("get_handout", "GET", schemas.Showing)
@documented("show_handout", "PUT", schemas.Showing, schemas.ShowRequest)
@api_view(["GET", "PUT"])
def handout(request: Request, campaign_id: str) -> Response:
    """Reads or sets the page that is on every screen.

    Showing a page also opens it to the table, and `take_back` reverses that.
    """
    if request.method == "PUT":
        show_request = schemas.ShowRequest.model_validate(json_body(request))
        writing.show_or_take_back(seat_in(request, campaign_id), show_request)

    seat = seat_in(request, campaign_id)
    shown = reading.shown_handout(seat.snapshot, seat.viewer)
    if shown is None:
        return reply(schemas.Showing(page=None))
    return reply(schemas.Showing(page=shown.page.id))


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@documented("add_image", "POST", NewImage, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def add_image(request: Request, campaign_id: str) -> Response:
    """Stores an image for use in the journal."""
    seat = seat_in(request, campaign_id).require_player()
    new_image = writing.add_image(seat, uploaded(request), retry_of(request))
    return reply(NewImage(id=new_image.id, markdown=f"![](image:{new_image.id})"), 201)


@documented("get_image", "GET", "image/webp")
@api_view(["GET"])
def image(request: Request, campaign_id: str, image_id: str) -> HttpResponse:
    """Returns an image of the journal, if the caller may see it."""
    return views.image(request, campaign_id, image_id)
