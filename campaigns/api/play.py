"""What goes on at a campaign's table: commands, rolls, undo, the log and its stream."""

from itertools import islice

from django.http import HttpResponse
from pydantic import BaseModel, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.api.answers import Answer, answer
from campaigns.log import history, replay
from core import log
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, commands_at, described, documented, query_of
from core.live.handoff import marker
from core.live.messages import Subscription
from core.seats import seat_for_record, seat_in, token_of
from core.storage import commands, undo
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of
from rules.core.commands.base import Address
from rules.core.commands.talk import RollRequest


class Cursor(history.Filter):
    after: undo.Revision = 0


class RewindView(Listing[log.EntryView]):
    staying: list[log.EntryView] = Field(description="The latest 100 of the later changes that it would leave.")


def send_to(request: Request, address: Address, key: str) -> Response:
    seat = seat_for_record(request, key, address)
    return answer(
        seat, commands.send(seat, [commands.parse(seat, address, json_body(request), key)], retry_of(request))
    )


def send_in(request: Request, address: Address, campaign_id: str) -> Response:
    seat = seat_in(request, campaign_id)
    return answer(seat, commands.send(seat, [commands.parse(seat, address, json_body(request))], retry_of(request)))


def preview_at(request: Request, address: Address, key: str) -> Response:
    seat = seat_for_record(request, key, address)
    return reply(commands.preview(seat, commands.parse(seat, address, json_body(request), key)))


@documented("command_campaign", "POST", Answer, commands_at("campaign"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command(request: Request, campaign_id: str) -> Response:
    """Chat, rolls, and the other commands that are addressed to no one character or encounter."""
    return send_in(request, "campaign", campaign_id)


@documented("command_each", "POST", Answer, described(commands.Group), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command_each(request: Request, campaign_id: str) -> Response:
    """Any command for a character, with a list of `characters` added. They all get it, as one step to undo."""
    seat = seat_in(request, campaign_id)
    return answer(seat, commands.send(seat, commands.parse_for_each(seat, json_body(request)), retry_of(request)))


@documented("roll", "POST", Answer, RollRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll(request: Request, campaign_id: str) -> Response:
    """Rolls a dice expression."""
    seat = seat_in(request, campaign_id)
    wanted = commands.parse(seat, "campaign", json_body(request) | {"type": "roll"})
    return answer(seat, commands.send(seat, [wanted], retry_of(request)))


@documented("undo", "POST", Receipt, undo.UndoRequest, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def take_back(request: Request, campaign_id: str) -> Response:
    """Undoes, redoes or rewinds."""
    seat = seat_in(request, campaign_id)
    return reply(undo.undo(seat, undo.UndoRequest.model_validate(json_body(request)), retry_of(request)))


@documented("list_rewind", "GET", RewindView)
@api_view(["GET"])
def rewind(request: Request, campaign_id: str, revision: int) -> Response:
    """What a rewind to this revision would undo, oldest first."""
    taken, staying = undo.rewind_lists(seat_in(request, campaign_id), revision)
    return reply(RewindView(results=taken, staying=staying))


@documented("list_log", "GET", Listing[log.EntryView], parameters=query_of(Cursor))
@api_view(["GET"])
def entries(request: Request, campaign_id: str) -> Response:
    """The entries after a revision, oldest first."""
    seat = seat_in(request, campaign_id)
    wanted = Cursor.model_validate(request.query_params.dict())
    later = (
        history.candidate_entries(seat.campaign, seat.viewer, wanted)
        .filter(revision__gt=wanted.after)
        .order_by("revision")
    )
    found = list(islice(history.matching_entries(seat.campaign, seat.viewer, wanted, later), log.PAGE))
    here = request.build_absolute_uri()
    following = replace_query_param(here, "after", found[-1].revision) if len(found) == log.PAGE else None
    return reply(Listing(results=found, next=following))


class Following(BaseModel):
    entries: bool = Field(False, description="Each event also has the `entries` since the last, 100 at most.")


@documented("follow", "GET", "text/event-stream", parameters=query_of(Following))
@api_view(["GET"])
def events(request: Request, campaign_id: str) -> HttpResponse:
    """Server-sent events, each with a revision as its id. The first comes at once, and `Last-Event-ID` resumes."""
    seat, token = seat_in(request, campaign_id), token_of(request)
    assert token
    wanted = Subscription(campaign=campaign_id, user=seat.user.id, role=seat.role, language="en", token=token.id)
    if Following.model_validate(request.query_params.dict()).entries:
        seen = Cursor.model_validate({"after": request.headers.get("Last-Event-ID") or seat.campaign.revision}).after
        wanted = wanted.but(after=min(seen, seat.campaign.revision), language=seat.viewer.language)
    return marker(wanted)


@documented("list_nights", "GET", Listing[history.Night])
@api_view(["GET"])
def nights(request: Request, campaign_id: str) -> Response:
    return reply(Listing(results=history.nights(seat_in(request, campaign_id).campaign)))


@documented(
    "export_replay", "GET", ("text/html", "text/markdown", "text/plain"), parameters=query_of(replay.ReplayOptions)
)
@api_view(["GET"])
def export_replay(request: Request, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    wanted = replay.ReplayOptions.model_validate(request.query_params.dict())
    return replay.export(seat, wanted, request.build_absolute_uri("/"))
