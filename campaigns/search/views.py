"""The search page."""

from django.http import HttpRequest, HttpResponse

from campaigns.regions import render_framed
from campaigns.search import queries
from core.seats import seat_in


def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    query = queries.Query.model_validate(request.GET.dict())
    found = queries.search(seat, query)
    context = {"q": query.q, "hits": found.hits, "next_skip": found.next_skip}
    return render_framed(request, seat, "campaigns/search/results.html", tab="journal", **context)
