"""This is the page that shows the results of a search."""

from django.http import HttpRequest, HttpResponse

from campaigns.regions import render_framed
from campaigns.search import queries
from core.seats import seat_in
from core.web.handling import slow


@slow
def search_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    query = queries.Query.model_validate(request.GET.dict())
    results = queries.search(seat, query)
    return render_framed(
        request,
        seat,
        "campaigns/search/results.html",
        tab="journal",
        q=query.q,
        hits=results.hits,
        next_skip=results.next_skip,
    )
