"""Reads the route, a market and a journey's plan, as one viewer may see them."""

from collections.abc import Iterable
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
from rules.travel.state import Caravan, Chart, Leg, Place
from rules.views.travel import MarketView, RouteView, show_market, show_route
from table.stage.queries import stage_of

EMPTY_CHART = Chart()
EMPTY_CARAVAN = Caravan()


def chart_in(snapshot: Snapshot) -> Chart:
    """Returns the campaign's map of places and legs, secret ones included. It is empty if the GM has made none."""
    charts: list[Chart] = snapshot.collection("charts")
    return charts[0] if charts else EMPTY_CHART


def caravan_in(snapshot: Snapshot) -> Caravan:
    """Returns where the party is, and what it travels in."""
    return snapshot.singles.get("route") or EMPTY_CARAVAN


@once_a_revision
def roads_in(snapshot: Snapshot) -> Roads:
    """Returns the roads that are open to the party, with its position on them."""
    return Roads(chart_in(snapshot), caravan_in(snapshot))


def find_place(snapshot: Snapshot, place_id: str, viewer: Viewer) -> Place:
    """Returns a place. Raises `MissingError` if there is none, or if it is a secret from the viewer."""
    for place in chart_in(snapshot).places:
        if place.id == place_id:
            if place.secret and not viewer.gm:
                raise MissingError
            return place
    raise MissingError


def find_leg(snapshot: Snapshot, leg_id: str) -> Leg:
    """Returns a leg for the GM, even a secret one. Raises `MissingError` if there is none."""
    for leg in chart_in(snapshot).legs:
        if leg.id == leg_id:
            return leg
    raise MissingError


def readable_page_ids(snapshot: Snapshot, viewer: Viewer, places: Iterable[Place]) -> set[str]:
    """Returns the ids of the journal's pages that these places link to and that the viewer may read."""
    linked_ids = [place.page for place in places if place.page]
    pages = reading.visible_pages(snapshot.campaign, viewer).filter(id__in=linked_ids)
    return set(pages.values_list("id", flat=True))


def picture_for(snapshot: Snapshot, viewer: Viewer, url_name: str = "picture") -> str | None:
    """Returns the address of the picture under the route. Only the GM gets it before the route has been shown."""
    if not viewer.gm and not stage_of(snapshot, viewer).route_unfolded:
        return None
    return pictures.backdrop(snapshot.campaign.id, None, chart_in(snapshot).image, url_name)


def route_view(snapshot: Snapshot, viewer: Viewer) -> RouteView:
    """Returns the whole route as the API gives it to this viewer."""
    chart = chart_in(snapshot)
    picture = picture_for(snapshot, viewer, "api_picture")
    page_ids = readable_page_ids(snapshot, viewer, chart.places)
    return show_route(chart, caravan_in(snapshot), snapshot.stash, viewer, page_ids, picture)


def market_view(snapshot: Snapshot, place_id: str, viewer: Viewer) -> MarketView:
    place = find_place(snapshot, place_id, viewer)
    party_place = roads_in(snapshot).here
    party_is_here = party_place is not None and party_place.id == place_id
    return show_market(place, party_is_here, snapshot.stash, viewer)


def plan_journey(seat: Seat, body: dict[str, Any]) -> Plan:
    """Returns what a `travel` command with these fields would do. Raises `InvalidError` for any other command."""
    if body.get("type", "travel") != "travel":
        raise InvalidError("no_preview")
    command = commands.parse(seat, "route", body | {"type": "travel"})
    plan = commands.preview(seat, command)
    assert isinstance(plan, Plan)
    return plan
