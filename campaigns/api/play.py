"""What goes on at a campaign's table: commands, rolls, undo, the log and its stream."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns import commands, log, undo
from campaigns.api.plumbing import Listing, reply
from campaigns.api.schema import IDEMPOTENCY_KEY, commands_at, described, documented
from campaigns.bodies import json_body, retry_of
from campaigns.live.handoff import marker
from campaigns.live.messages import Subscription
from campaigns.seats import seat_at, seat_in, token_of
from campaigns.writes import Receipt
from rules.commands.base import Address
from rules.commands.talk import RollRequest


class Cursor(BaseModel):
    after: undo.Revision = 0


def send_to(request: Request, address: Address, key: str) -> Response:
    seat = seat_at(request, key, address)
    return reply(commands.send(seat, [commands.parse(seat, address, json_body(request), key)], retry_of(request)))


def send_in(request: Request, address: Address, campaign_id: str) -> Response:
    seat = seat_in(request, campaign_id)
    return reply(commands.send(seat, [commands.parse(seat, address, json_body(request))], retry_of(request)))


def preview_at(request: Request, address: Address, key: str) -> Response:
    seat = seat_at(request, key, address)
    return reply(commands.preview(seat, commands.parse(seat, address, json_body(request), key)))


@documented("command_campaign", "POST", Receipt, commands_at("campaign"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command(request: Request, campaign_id: str) -> Response:
    """Chat, rolls, and the other commands that are addressed to no one character or encounter."""
    return send_in(request, "campaign", campaign_id)


@documented("command_each", "POST", Receipt, described(commands.Group), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command_each(request: Request, campaign_id: str) -> Response:
    """Any command for a character, with a list of `characters` added. They all get it, as one step to undo."""
    seat = seat_in(request, campaign_id)
    return reply(commands.send(seat, commands.parse_for_each(seat, json_body(request)), retry_of(request)))


@documented("roll", "POST", Receipt, RollRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll(request: Request, campaign_id: str) -> Response:
    """Rolls a dice expression."""
    seat = seat_in(request, campaign_id)
    wanted = commands.parse(seat, "campaign", json_body(request) | {"type": "roll"})
    return reply(commands.send(seat, [wanted], retry_of(request)))


@documented("undo", "POST", Receipt, undo.UndoRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def take_back(request: Request, campaign_id: str) -> Response:
    """Undoes, redoes or rewinds."""
    seat = seat_in(request, campaign_id)
    return reply(undo.undo(seat, undo.UndoRequest.model_validate(json_body(request)), retry_of(request)))


@documented("list_rewind", "GET", Listing[log.EntryView])
@api_view(["GET"])
def rewind(request: Request, campaign_id: str, revision: int) -> Response:
    """What a rewind to this revision would undo, oldest first."""
    return reply(Listing(results=undo.rewind_list(seat_in(request, campaign_id), revision)))


@documented("list_log", "GET", Listing[log.EntryView], parameters=[OpenApiParameter("after", int)])
@api_view(["GET"])
def entries(request: Request, campaign_id: str) -> Response:
    """The entries after a revision, oldest first."""
    seat = seat_in(request, campaign_id)
    found = log.after(seat.campaign, seat.viewer, Cursor.model_validate(request.query_params.dict()).after)
    following = request.build_absolute_uri(f"?after={found[-1].revision}") if len(found) == log.PAGE else None
    return reply(Listing(results=found, next=following))


@documented("follow", "GET", "text/event-stream")
@api_view(["GET"])
def events(request: Request, campaign_id: str) -> HttpResponse:
    """Server-sent events, each with the newest revision as its id. The first comes at once."""
    seat, token = seat_in(request, campaign_id), token_of(request)
    assert token
    return marker(Subscription(campaign=campaign_id, user=seat.user.id, role=seat.role, language="en", token=token.id))


@documented("get_ruleset", "GET", dict[str, Any])
@api_view(["GET"])
def ruleset(request: Request, campaign_id: str) -> Response:
    """The campaign's content and house rules, by the ids that commands use. Only the GM gets the foes."""
    seat = seat_in(request, campaign_id)
    return Response(seat.snapshot.ruleset.model_dump(mode="json", exclude=None if seat.viewer.gm else {"foes"}))
