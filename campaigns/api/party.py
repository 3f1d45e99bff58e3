"""The clock and the stash in the API."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import commands_at, documented
from core.seats import seat_in
from core.storage import commands
from core.web.bodies import json_body
from rules.core.figures import Working
from rules.core.goods.stash import Stash
from rules.core.time.clock import ClockView, show_clock


@documented("get_clock", "GET", ClockView)
@api_view(["GET"])
def clock(request: Request, campaign_id: str) -> Response:
    snapshot = seat_in(request, campaign_id).snapshot
    return reply(show_clock(snapshot.clock, snapshot.ruleset.daylight))


@documented("preview_clock_command", "POST", Working, commands_at("clock"))
@api_view(["POST"])
def preview_clock(request: Request, campaign_id: str) -> Response:
    """What an advance would do. Nothing is rolled or changed."""
    seat = seat_in(request, campaign_id)
    return reply(commands.preview(seat, commands.parse(seat, "clock", json_body(request))))


@documented("get_stash", "GET", Stash)
@api_view(["GET"])
def stash(request: Request, campaign_id: str) -> Response:
    return reply(seat_in(request, campaign_id).snapshot.stash)
