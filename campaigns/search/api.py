"""This is the API's endpoint for searching a campaign."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.search import queries
from core.api.helpers import Listing, reply
from core.api.schema import documented, query_of
from core.seats import seat_in
from core.web.handling import slow


@slow
@documented("search", "GET", Listing[queries.Hit], parameters=query_of(queries.Query))
@api_view(["GET"])
def search(request: Request, campaign_id: str) -> Response:
    """Returns the terms, pages, characters, maps and log entries that hold the text, up to 50 of each kind."""
    seat = seat_in(request, campaign_id)
    query = queries.Query.model_validate(request.query_params.dict())
    results = queries.search(seat, query)
    next_url = None
    if results.next_skip:
        next_url = replace_query_param(request.build_absolute_uri(), "skip", results.next_skip)
    return reply(Listing(results=results.hits, next=next_url))
