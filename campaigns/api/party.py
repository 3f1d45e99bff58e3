"""These endpoints read what the party has in common: the game's clock, and the stash of money and goods."""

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
    """Returns the day and the time in the game."""
    snapshot = seat_in(request, campaign_id).snapshot
    return reply(show_clock(snapshot.clock, snapshot.ruleset.daylight))


@documented("preview_clock_command", "POST", Working, commands_at("clock"))
@api_view(["POST"])
def preview_clock(request: Request, campaign_id: str) -> Response:
    """Returns what an advance of the clock would do. Nothing is rolled or changed."""
    seat = seat_in(request, campaign_id)
    command = commands.parse(seat, "clock", json_body(request))
    return reply(commands.preview(seat, command))


@documented("get_stash", "GET", Stash)
@api_view(["GET"])
def stash(request: Request, campaign_id: str) -> Response:
    """Returns the money and the goods that the party shares."""
    seat = seat_in(request, campaign_id)
    return reply(seat.snapshot.stash)
