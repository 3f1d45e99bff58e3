"""What the route adds to the stage: the chart, the party's mark on it, and the form that plans a journey."""

from typing import Any

from campaigns import queries
from core.live.messages import Part, Regions
from core.live.parts import Renderer
from rules.core.goods import stash_goods
from rules.views.travel import show_route, show_supplies, whereabouts
from table.stage.queries import stage_of
from table.travel.drawing import lines
from table.travel.queries import caravan_in, chart_in, picture_for, roads_in

NO_ROUTE: Regions = {"route": b"", "sheet": b"", "chart": b"", "caravan": b""}


def _chart(drawing: Renderer) -> Regions:
    snapshot = drawing.snapshot
    chart, caravan, roads = chart_in(snapshot), caravan_in(snapshot), roads_in(snapshot)

    def views() -> dict[str, Any]:
        view = show_route(chart, caravan, snapshot.stash, drawing.viewer)
        return {"places": view.places, "lines": lines(view)}

    picture = picture_for(snapshot, drawing.viewer)
    folded = bool(picture) and not stage_of(snapshot).route_unfolded
    return {
        "route": drawing.part(
            "table/travel/map.html#tools", empty=drawing.viewer.gm and not chart.places, folded=folded
        ),
        "sheet": drawing.part("table/travel/map.html#sheet", picture=picture),
        "chart": drawing.shared("table/travel/map.html#chart", (chart.fingerprint, roads.speed), views),
        "caravan": drawing.part("table/travel/map.html#caravan", spot=whereabouts(roads, caravan).spot),
    }


def _journey(drawing: Renderer) -> Part:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    chart, caravan, roads, stash = chart_in(snapshot), caravan_in(snapshot), roads_in(snapshot), snapshot.stash
    party = queries.collection_summaries(snapshot, "party", viewer) if viewer.gm else []

    def views() -> dict[str, Any]:
        return {
            "where": whereabouts(roads, caravan),
            "here": roads.here,
            "toward": roads.underway and roads.underway.end,
            "places": chart.places if viewer.gm else roads.places.values(),
            "supplies": show_supplies(caravan, stash),
            "vehicle": caravan.vehicle,
            "load": stash_goods.load(stash),
            "party": party,
        }

    names = tuple((each.id, each.name, len(each.gauges)) for each in party)
    reads = chart.fingerprint, caravan.fingerprint, stash.fingerprint, names
    return drawing.shared("table/travel/journey.html", reads, views)


def route_regions(drawing: Renderer) -> Regions:
    """Talk leaves them standing, so a line of it does not read the chart."""

    def draw() -> Regions:
        return _chart(drawing) | {"title": drawing.part("table/travel/map.html#title"), "panel": _journey(drawing)}

    return drawing.snapshot.until_changed(("route", drawing.viewer), draw)
