"""The search page."""

from django.http import HttpRequest, HttpResponse

from campaigns.live.pages import render_framed
from campaigns.membership.seats import seat_in
from search import finding


def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, text = seat_in(request, campaign_id), finding.Query.model_validate(request.GET.dict()).q
    return render_framed(request, seat, "search/results.html", tab="journal", q=text, hits=finding.search(seat, text))
