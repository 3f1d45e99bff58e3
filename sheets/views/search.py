"""The search page."""

from django.http import HttpRequest, HttpResponse

from campaigns.live.pages import render_framed
from campaigns.seats import seat_in
from sheets import search


def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, text = seat_in(request, campaign_id), search.Query.model_validate(request.GET.dict()).q
    return render_framed(request, seat, "sheets/search.html", tab="journal", q=text, hits=search.search(seat, text))
