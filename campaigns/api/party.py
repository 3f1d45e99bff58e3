"""The clock and the stash in the API."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.play import send_in
from campaigns.api.plumbing import reply
from campaigns.api.schema import IDEMPOTENCY_KEY, commands_at, documented
from campaigns.membership.seats import seat_in
from campaigns.storage import commands
from campaigns.storage.writes import Receipt
from campaigns.web.bodies import json_body
from rules.clock import ClockView, show_clock
from rules.figures import Working
from rules.stash import Stash


@documented("get_clock", "GET", ClockView)
@api_view(["GET"])
def clock(request: Request, campaign_id: str) -> Response:
    snapshot = seat_in(request, campaign_id).snapshot
    return reply(show_clock(snapshot.clock, snapshot.ruleset.daylight))


@documented("command_clock", "POST", Receipt, commands_at("clock"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command_clock(request: Request, campaign_id: str) -> Response:
    return send_in(request, "clock", campaign_id)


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


@documented("command_stash", "POST", Receipt, commands_at("stash"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command_stash(request: Request, campaign_id: str) -> Response:
    return send_in(request, "stash", campaign_id)
