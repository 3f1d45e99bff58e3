"""Search in the API."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.search import queries
from core.api.helpers import Listing, reply
from core.api.schema import documented, query_of
from core.seats import seat_in


@documented("search", "GET", Listing[queries.Hit], parameters=query_of(queries.Query))
@api_view(["GET"])
def find(request: Request, campaign_id: str) -> Response:
    """Pages, characters and log entries that hold the text. Each page of results has up to 50 of each kind."""
    seat = seat_in(request, campaign_id)
    found = queries.search(seat, queries.Query.model_validate(request.query_params.dict()))
    following = None
    if found.next_skip:
        following = replace_query_param(request.build_absolute_uri(), "skip", found.next_skip)
    return reply(Listing(results=found.hits, next=following))
