"""A place's market."""

from django.http import HttpRequest, HttpResponse

from campaigns.live.messages import Regions
from campaigns.live.pages import frame_regions, live_page, render_live
from campaigns.live.parts import Drawing
from campaigns.membership.seats import seat_in
from route.queries import market_view
from rules.stash import PORTABLE


@live_page
def market_page(drawing: Drawing, place: str) -> Regions:
    market = market_view(drawing.snapshot, place, drawing.viewer)
    libraries = [(rows, drawing.snapshot.ruleset.library(rows)) for rows in PORTABLE]
    part = drawing.shared("route/market.html#market", market, lambda: {"market": market, "libraries": libraries})
    return frame_regions(drawing) | {"market": part}


def page(request: HttpRequest, campaign_id: str, place_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), market_page, "route/market.html", place_id, tab="table")
