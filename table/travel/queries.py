"""The route, a market and a plan, as one viewer may see them."""

from typing import Any

from campaigns import pictures
from campaigns.journal import reading
from core.seats import Seat
from core.storage import commands
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.errors import InvalidError, MissingError
from rules.travel.plans import Plan
from rules.travel.roads import Roads
from rules.travel.state import Caravan, Chart, Place
from rules.views.travel import MarketView, RouteView, show_market, show_route
from table.stage.queries import stage_of

NO_CHART, NO_CARAVAN = Chart(), Caravan()


def chart_in(snapshot: Snapshot) -> Chart:
    found: Chart = next(iter(snapshot.collection("charts")), NO_CHART)
    return found


def caravan_in(snapshot: Snapshot) -> Caravan:
    return snapshot.singles.get("route") or NO_CARAVAN


@once_a_revision
def roads_in(snapshot: Snapshot) -> Roads:
    return Roads(chart_in(snapshot), caravan_in(snapshot))


def find_place(snapshot: Snapshot, key: str, viewer: Viewer) -> Place:
    found = next((each for each in chart_in(snapshot).places if each.id == key), None)
    if found is None or (found.secret and not viewer.gm):
        raise MissingError
    return found


def readable_pages(snapshot: Snapshot, viewer: Viewer, places: list[Place]) -> set[str]:
    keys = [each.page for each in places if each.page]
    return set(reading.visible_pages(snapshot.campaign, viewer).filter(id__in=keys).values_list("id", flat=True))


def picture_for(snapshot: Snapshot, viewer: Viewer, route: str = "picture") -> str | None:
    """Returns the address of the picture under the route. Only the GM gets it before the route has been unfolded."""
    if not viewer.gm and not stage_of(snapshot).route_unfolded:
        return None
    return pictures.backdrop(snapshot.campaign.id, None, chart_in(snapshot).image, route)


def route_view(snapshot: Snapshot, viewer: Viewer) -> RouteView:
    chart = chart_in(snapshot)
    picture = picture_for(snapshot, viewer, "api_picture")
    readable = readable_pages(snapshot, viewer, list(chart.places))
    return show_route(chart, caravan_in(snapshot), snapshot.stash, viewer, readable, picture)


def market_view(snapshot: Snapshot, key: str, viewer: Viewer) -> MarketView:
    place, here = find_place(snapshot, key, viewer), roads_in(snapshot).here
    return show_market(place, here is not None and here.id == key, snapshot.stash, viewer)


def plan(seat: Seat, body: dict[str, Any]) -> Plan:
    if body.get("type", "travel") != "travel":
        raise InvalidError("no_preview")
    found = commands.preview(seat, commands.parse(seat, "route", body | {"type": "travel"}))
    assert isinstance(found, Plan)
    return found
