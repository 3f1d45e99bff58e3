"""These endpoints run commands, roll dice and undo.

A command's `address` is the kind of state that it is sent to, such as `character`, and `key` is that state's id.
"""

from collections.abc import Sequence

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.answers import Answer, answer
from core import log
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, commands_at, described, documented
from core.seats import Seat, seat_for_record, seat_in
from core.storage import commands, undo
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of
from rules.core.commands.base import Address, Command
from rules.core.commands.talk import RollRequest


class RewindView(Listing[log.EntryView]):
    """The results are the entries that a rewind would undo."""

    staying: list[log.EntryView] = Field(description="These are the latest 100 of the later changes that would stay.")


def _send(request: Request, seat: Seat, batch: Sequence[Command]) -> Response:
    receipt = commands.send(seat, batch, retry_of(request))
    return answer(seat, receipt)


def send_to_state(request: Request, address: Address, key: str) -> Response:
    """Runs the request's command for a state that has its own id, such as a character or an encounter."""
    seat = seat_for_record(request, key, address)
    parsed = commands.parse(seat, address, json_body(request), key)
    return _send(request, seat, [parsed])


def send_in_campaign(request: Request, address: Address, campaign_id: str) -> Response:
    """Runs the request's command for the campaign itself, or for a state of which it has one, such as its clock."""
    seat = seat_in(request, campaign_id)
    parsed = commands.parse(seat, address, json_body(request))
    return _send(request, seat, [parsed])


def preview_at(request: Request, address: Address, key: str) -> Response:
    """Returns the odds of the request's command, or the steps that it would take. Nothing is rolled or changed."""
    seat = seat_for_record(request, key, address)
    parsed = commands.parse(seat, address, json_body(request), key)
    return reply(commands.preview(seat, parsed))


@documented("command_campaign", "POST", Answer, commands_at("campaign"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command(request: Request, campaign_id: str) -> Response:
    """Runs a command that is addressed to no one character or encounter, such as a line of chat or a roll."""
    return send_in_campaign(request, "campaign", campaign_id)


@documented("command_each", "POST", Answer, described(commands.Group), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command_each(request: Request, campaign_id: str) -> Response:
    """Takes any command for a character, with a list of `characters` added. They all get it, as one step to undo."""
    seat = seat_in(request, campaign_id)
    batch = commands.parse_for_each(seat, json_body(request))
    return _send(request, seat, batch)


@documented("roll", "POST", Answer, RollRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll(request: Request, campaign_id: str) -> Response:
    """Rolls a dice expression."""
    seat = seat_in(request, campaign_id)
    parsed = commands.parse(seat, "campaign", json_body(request) | {"type": "roll"})
    return _send(request, seat, [parsed])


@documented("undo", "POST", Receipt, undo.UndoRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def take_back(request: Request, campaign_id: str) -> Response:
    """Undoes, redoes or rewinds."""
    seat = seat_in(request, campaign_id)
    undo_request = undo.UndoRequest.model_validate(json_body(request))
    return reply(undo.undo(seat, undo_request, retry_of(request)))


@documented("list_rewind", "GET", RewindView)
@api_view(["GET"])
def rewind(request: Request, campaign_id: str, revision: int) -> Response:
    """Lists the entries that a rewind to this revision would undo, oldest first."""
    seat = seat_in(request, campaign_id)
    to_undo, staying = undo.rewind_lists(seat, revision)
    return reply(RewindView(results=to_undo, staying=staying))
