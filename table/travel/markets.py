"""Serves the live page of a place's market."""

from django.http import HttpRequest, HttpResponse

from campaigns.regions import frame_regions
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.seats import seat_in
from rules.core.goods.stash import PORTABLE
from table.travel.queries import market_view


@live_page
def market_page(renderer: Renderer, place_id: str) -> Regions:
    """Returns the market, with the ruleset's ready-made goods of each kind that can be carried."""
    snapshot = renderer.snapshot
    market = market_view(snapshot, place_id, renderer.viewer)
    libraries = [(list_name, snapshot.ruleset.library(list_name)) for list_name in PORTABLE]
    part = renderer.render("table/travel/market.html#market", market=market, libraries=libraries)
    return frame_regions(renderer) | {"market": part}


def page(request: HttpRequest, campaign_id: str, place_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_live(request, seat, market_page, "table/travel/market.html", place_id, tab="table")
