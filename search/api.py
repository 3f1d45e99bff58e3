"""Search in the API."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.plumbing import Listing, reply
from campaigns.api.schema import documented
from campaigns.membership.seats import seat_in
from search import finding


@documented("search", "GET", Listing[finding.Hit], parameters=[OpenApiParameter("q", str)])
@api_view(["GET"])
def find(request: Request, campaign_id: str) -> Response:
    """Pages, characters and log entries that hold the text: the latest 50 of each kind."""
    seat = seat_in(request, campaign_id)
    return reply(Listing(results=finding.search(seat, finding.Query.model_validate(request.query_params.dict()).q)))
