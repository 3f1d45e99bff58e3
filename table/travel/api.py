"""These are the API's endpoints for reading the route, planning a journey and looking at a market."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import commands_at, documented
from core.seats import seat_in
from core.web.bodies import json_body
from rules.travel.plans import Plan
from rules.views.travel import MarketView, RouteView
from table.travel import queries


@documented("get_route", "GET", RouteView)
@api_view(["GET"])
def route(request: Request, campaign_id: str) -> Response:
    """Returns the route, and where the party is on it. Only the GM gets its secret places and legs."""
    seat = seat_in(request, campaign_id)
    return reply(queries.route_view(seat.snapshot, seat.viewer))


@documented("preview_route_command", "POST", Plan, commands_at("route"))
@api_view(["POST"])
def preview(request: Request, campaign_id: str) -> Response:
    """Returns the plan of a `travel` command. Any member may ask, and nothing is rolled or changed."""
    seat = seat_in(request, campaign_id)
    return reply(queries.plan_journey(seat, json_body(request)))


@documented("get_market", "GET", MarketView)
@api_view(["GET"])
def market(request: Request, campaign_id: str, place_id: str) -> Response:
    """Returns what is traded at a place."""
    seat = seat_in(request, campaign_id)
    return reply(queries.market_view(seat.snapshot, place_id, seat.viewer))
