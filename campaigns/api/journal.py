"""The journal in the API."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns import pictures
from campaigns.journal import reading, schemas, writing
from campaigns.models import Page
from campaigns.views import journal as pages
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import Seat, seat_for_page, seat_in
from core.web.bodies import json_body, retry_of, uploaded
from rules.core.base import View


class NewImage(View):
    id: str
    markdown: str = Field(description="Put this in a page. Players can fetch the image while they can read it there.")


def _view(seat: Seat, page: Page, status: int = 200) -> Response:
    return reply(reading.page_view(seat.campaign, page, seat.viewer), status)


@documented("list_pages", "GET", Listing[schemas.PageSummary], parameters=[OpenApiParameter("archived", bool)])
@documented("create_page", "POST", schemas.PageView, schemas.NewPage, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def page_list(request: Request, campaign_id: str) -> Response:
    """The latest changed first. A GM's new page is secret unless its `visibility` is `table`."""
    seat = seat_in(request, campaign_id)
    if request.method == "POST":
        return _view(
            seat, writing.create_page(seat, schemas.NewPage.model_validate(json_body(request)), retry_of(request)), 201
        )
    found = reading.visible_pages(seat.campaign, seat.viewer, request.query_params.get("archived") == "true")
    return reply(Listing(results=reading.page_summaries(found, seat.viewer)))


@documented("get_page", "GET", schemas.PageView)
@documented("edit_page", "PATCH", schemas.PageView, schemas.PageEdit, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH"])
def page(request: Request, page_id: str) -> Response:
    seat = seat_for_page(request, page_id)
    if request.method == "PATCH":
        return _view(
            seat,
            writing.edit_page(seat, page_id, schemas.PageEdit.model_validate(json_body(request)), retry_of(request)),
        )
    return _view(seat, reading.find_page(seat.campaign, page_id, seat.viewer))


@documented("list_versions", "GET", Listing[schemas.VersionView], parameters=query_of(schemas.HistoryQuery))
@api_view(["GET"])
def history(request: Request, page_id: str) -> Response:
    """Newest first."""
    seat, skip = seat_for_page(request, page_id), schemas.HistoryQuery.model_validate(request.query_params.dict()).skip
    versions, more = reading.history_page(reading.find_page(seat.campaign, page_id, seat.viewer), seat.viewer, skip)
    following = replace_query_param(request.build_absolute_uri(), "skip", more) if more else None
    return reply(Listing(results=versions, next=following))


@documented("delete_version", "DELETE", Done)
@api_view(["DELETE"])
def version(request: Request, page_id: str, version_id: str) -> Response:
    """For the GM. It is gone for good, and from the replay too if it was shown."""
    writing.delete_version(seat_for_page(request, page_id), page_id, version_id)
    return reply(Done())


@documented("restore_version", "POST", schemas.PageView, schemas.Restoring)
@api_view(["POST"])
def restore(request: Request, page_id: str, version_id: str) -> Response:
    seat, wanted = seat_for_page(request, page_id), schemas.Restoring.model_validate(json_body(request))
    return _view(seat, writing.restore_version(seat, page_id, version_id, wanted.force))


@documented("get_handout", "GET", schemas.Showing)
@documented("show_handout", "PUT", schemas.Showing, schemas.ShowRequest)
@api_view(["GET", "PUT"])
def handout(request: Request, campaign_id: str) -> Response:
    """The page that is on every screen. Showing one opens it to the table, and `take_back` is the way back."""
    if request.method == "PUT":
        wanted = schemas.ShowRequest.model_validate(json_body(request))
        writing.show_or_take_back(seat_in(request, campaign_id), wanted)
    shown = reading.shown_handout(seat_in(request, campaign_id).snapshot)
    return reply(schemas.Showing(page=shown[0].id if shown else None))


@documented("add_image", "POST", NewImage, UPLOAD, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def add_image(request: Request, campaign_id: str) -> Response:
    made = writing.add_image(seat_in(request, campaign_id).as_player(), uploaded(request), retry_of(request))
    return reply(NewImage(id=made.id, markdown=f"![](image:{made.id})"), 201)


@documented("get_image", "GET", "image/webp")
@api_view(["GET"])
def image(request: Request, campaign_id: str, image_id: str) -> HttpResponse:
    return pages.image(request, campaign_id, image_id)


@documented("get_picture", "GET", "image/webp")
@api_view(["GET"])
def picture(request: Request, campaign_id: str, image_id: str, signature: str) -> HttpResponse:
    """A scene's backdrop, at the address that the stage gives."""
    return pictures.serve(request, campaign_id, image_id, signature)
