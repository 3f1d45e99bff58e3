"""Renders the travel map for the table's page, with the party's mark on it and the form that plans a journey.

The chart is the map that the GM has drawn: its places, and the legs that join them. The caravan is the party's
position, supplies and vehicle. The roads are the places and legs that are not secret.
"""

from campaigns import queries
from core.live.parts import EMPTY, Part, Regions
from core.live.renderer import Renderer, Views, reused
from rules.characters import Viewer
from rules.core.goods import stash_goods
from rules.core.goods.stash import Stash
from rules.travel.state import Caravan, Chart
from rules.views.travel import show_route, show_supplies, whereabouts
from table.stage.queries import stage_of
from table.travel.geometry import leg_lines
from table.travel.queries import caravan_in, chart_in, picture_for, roads_in

NO_ROUTE: Regions = {"route": EMPTY, "sheet": EMPTY, "chart": EMPTY, "caravan": EMPTY}


def _chart_views(chart: Chart, caravan: Caravan, viewer: Viewer) -> Views:
    """Returns the template context for drawing the places and legs that the viewer may see."""
    # The party's goods are not drawn on the chart, so an empty stash will do.
    route = show_route(chart, caravan, Stash(), viewer)
    return {"places": route.places, "lines": leg_lines(route)}


def _chart(renderer: Renderer) -> Regions:
    """Returns the map's regions: its tools, the picture under it, its places and legs, and the party's mark."""
    snapshot = renderer.snapshot
    chart = chart_in(snapshot)
    caravan = caravan_in(snapshot)
    picture = picture_for(snapshot, renderer.viewer)
    # Only the GM gets the picture before the route has been shown, and is told that the players will see all of it.
    picture_is_secret = bool(picture) and not stage_of(snapshot, renderer.viewer).route_unfolded
    is_empty = renderer.viewer.gm and not chart.places
    # The chart shows travel times, which depend on the vehicle. The rest of the caravan is left out, so that the
    # cached chart is not drawn again whenever the party moves.
    vehicle_alone = Caravan(vehicle=caravan.vehicle)
    # This viewer has a role but no user, so everyone in that role shares one cached chart.
    anyone = renderer.for_anyone.viewer
    party_position = whereabouts(roads_in(snapshot), caravan).spot
    return {
        "route": renderer.render("table/travel/map.html#tools", empty=is_empty, folded=picture_is_secret),
        "sheet": renderer.render("table/travel/map.html#sheet", picture=picture),
        "chart": renderer.render_from("table/travel/map.html#chart", _chart_views, chart, vehicle_alone, anyone),
        "caravan": renderer.render("table/travel/map.html#caravan", spot=party_position),
    }


def _journey(renderer: Renderer) -> Part:
    """Returns the pane that says where the party is and what it carries, with the form for its next journey."""
    snapshot = renderer.snapshot
    caravan = caravan_in(snapshot)
    roads = roads_in(snapshot)
    places = list(roads.places.values())
    party = []
    if renderer.viewer.gm:
        # The GM's list has the secret places too.
        places = list(chart_in(snapshot).places)
        party = queries.collection_summaries(snapshot, "party", renderer.viewer)
    return renderer.render(
        "table/travel/journey.html",
        where=whereabouts(roads, caravan),
        here=roads.here,
        toward=roads.underway.end if roads.underway else None,
        places=places,
        supplies=show_supplies(caravan, snapshot.stash),
        vehicle=caravan.vehicle,
        load=stash_goods.count_all(snapshot.stash),
        party=party,
    )


@reused
def route_regions(renderer: Renderer) -> Regions:
    """Returns the chart and the pane beside it."""
    return _chart(renderer) | {"title": renderer.render("table/travel/map.html#title"), "panel": _journey(renderer)}
