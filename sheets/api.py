"""Characters and drafts in the API."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import SerializeAsAny
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns import images
from campaigns.api.answers import Answer, answer
from campaigns.api.play import preview_at
from campaigns.membership.belongings import OwnCharacter, characters_at
from campaigns.queries import collection_summaries
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, commands_at, documented
from core.seats import Seat, seat_at, seat_in, seats
from core.storage import commands
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of, uploaded
from rules.core.base import Frozen, Key, Label, View
from rules.core.commands.characters import CreateCharacter
from rules.core.creation import Draft, DraftRoll
from rules.core.figures import Breakdown, PaletteLine, Working
from rules.dice.odds import Odds
from rules.views.characters import CharacterSummary
from sheets import drafts, editing, queries


class NewCharacter(Frozen):
    campaign: Key
    name: Label
    npc: bool = False
    sheet: dict[str, Any] = {}


class DraftView(View):
    draft: dict[str, Any]
    page: SerializeAsAny[View]


def _character(request: Request, key: str, status: int = 200) -> Response:
    seat = seat_at(request, key, "character")
    return reply(queries.character_view(seat.snapshot, key, seat.viewer), status)


def _draft(seat: Seat, draft: Draft) -> Response:
    return reply(DraftView(draft=draft.model_dump(), page=draft.page(seat.snapshot.ruleset)))


@documented("list_characters", "GET", Listing[CharacterSummary], parameters=[OpenApiParameter("archived", bool)])
@api_view(["GET"])
def character_list(request: Request, campaign_id: str) -> Response:
    """The party, then the NPCs; with `archived=true`, the archive instead."""
    seat = seat_in(request, campaign_id)
    shelves = ["archive"] if request.query_params.get("archived") == "true" else ["party", "npcs"]
    return reply(
        Listing(
            results=[
                card for collection in shelves for card in collection_summaries(seat.snapshot, collection, seat.viewer)
            ]
        )
    )


@documented("list_my_characters", "GET", Listing[OwnCharacter])
@documented("create_character", "POST", queries.CharacterView, NewCharacter, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def create(request: Request) -> Response:
    """Lists the caller's characters in every campaign, or makes one that they own. Only the GM makes NPCs."""
    if request.method == "GET":
        return reply(Listing(results=characters_at(seats(request))))
    wanted = NewCharacter.model_validate(json_body(request))
    command = CreateCharacter(name=wanted.name, npc=wanted.npc, sheet=wanted.sheet)
    receipt = commands.send(seat_in(request, wanted.campaign), [command], retry_of(request))
    return _character(request, receipt.result["character"], 201)


@documented("get_character", "GET", queries.CharacterView)
@documented("edit_character", "PATCH", queries.CharacterView, editing.Patch, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH"])
def character(request: Request, key: str) -> Response:
    if request.method == "PATCH":
        editing.patch(
            seat_at(request, key, "character"), key, editing.Patch.model_validate(json_body(request)), retry_of(request)
        )
    return _character(request, key)


@documented("command_character", "POST", Answer, commands_at("character"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def command(request: Request, key: str) -> Response:
    """A command, by the character's owner or the GM."""
    seat = seat_at(request, key, "character")
    return answer(
        seat, editing.send(seat, commands.parse(seat, "character", json_body(request), key), retry_of(request))
    )


@documented("preview_character_command", "POST", Odds | Working, commands_at("character"))
@api_view(["POST"])
def odds(request: Request, key: str) -> Response:
    """The exact odds of a check, or the working of a command without dice. Nothing is rolled or changed."""
    return preview_at(request, "character", key)


@documented("explain_value", "GET", Breakdown)
@api_view(["GET"])
def breakdown(request: Request, key: str, value: str) -> Response:
    """How a stat or a derived value comes about."""
    seat = seat_at(request, key, "character")
    return reply(queries.breakdown(seat.snapshot, key, seat.viewer, value))


@documented("get_palette", "GET", Listing[PaletteLine])
@api_view(["GET"])
def palette(request: Request, key: str) -> Response:
    """The character's own rolls, as lines of chat."""
    seat = seat_at(request, key, "character")
    return reply(Listing(results=queries.palette(seat.snapshot, key, seat.viewer)))


@documented("get_portrait", "GET", "image/webp")
@documented("set_portrait", "POST", Receipt, UPLOAD)
@documented("remove_portrait", "DELETE", Receipt)
@api_view(["GET", "POST", "DELETE"])
def portrait(request: Request, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    if request.method == "GET":
        return images.serve(seat.campaign, seat.snapshot.character(key, seat.viewer).portrait)
    upload = uploaded(request) if request.method == "POST" else None
    return reply(editing.set_portrait(seat, key, upload, retry_of(request)))


@documented("get_draft", "GET", DraftView)
@documented("edit_draft", "PATCH", DraftView, dict[str, Any])
@documented("discard_draft", "DELETE", Done)
@api_view(["GET", "PATCH", "DELETE"])
def draft(request: Request, campaign_id: str) -> Response:
    """The character that the caller is making, with the choices that are left."""
    seat = seat_in(request, campaign_id)
    if request.method == "DELETE":
        drafts.discard(seat)
        return reply(Done())
    return _draft(seat, drafts.edit(seat, json_body(request)) if request.method == "PATCH" else drafts.load(seat))


@documented("roll_draft", "POST", DraftView, DraftRoll, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll_draft(request: Request, campaign_id: str) -> Response:
    seat = seat_in(request, campaign_id)
    return _draft(seat, drafts.roll(seat, DraftRoll.model_validate(json_body(request)), retry_of(request)))


@documented("finish_draft", "POST", queries.CharacterView, None, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def finish_draft(request: Request, campaign_id: str) -> Response:
    return _character(request, drafts.finish(seat_in(request, campaign_id), retry_of(request)).result["character"], 201)
