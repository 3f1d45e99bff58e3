"""A place's market."""

from django.http import HttpRequest, HttpResponse

from campaigns.regions import frame_regions
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.seats import seat_in
from rules.core.goods.stash import PORTABLE
from table.travel.queries import market_view


@live_page
def market_page(drawing: Renderer, place: str) -> Regions:
    market = market_view(drawing.snapshot, place, drawing.viewer)
    libraries = [(rows, drawing.snapshot.ruleset.library(rows)) for rows in PORTABLE]
    part = drawing.render("table/travel/market.html#market", market=market, libraries=libraries)
    return frame_regions(drawing) | {"market": part}


def page(request: HttpRequest, campaign_id: str, place_id: str) -> HttpResponse:
    return render_live(
        request, seat_in(request, campaign_id), market_page, "table/travel/market.html", place_id, tab="table"
    )
