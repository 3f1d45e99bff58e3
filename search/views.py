"""The search page."""

from django.http import HttpRequest, HttpResponse

from campaigns.live.pages import render_framed
from campaigns.membership.seats import seat_in
from search import finding


def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    query = finding.Query.model_validate(request.GET.dict())
    found = finding.search(seat, query)
    context = {"q": query.q, "hits": found.hits, "next_skip": found.next_skip}
    return render_framed(request, seat, "search/results.html", tab="journal", **context)
