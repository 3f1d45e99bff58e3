"""These are the API's endpoints for characters and for drafts. In their paths, `key` is a character's id."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from pydantic import SerializeAsAny
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns import images
from campaigns.api.answers import Answer, answer
from campaigns.api.play import preview_at
from campaigns.house.updates import waiting_for
from campaigns.membership.belongings import OwnCharacter, characters_at
from campaigns.queries import collection_summaries
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, commands_at, documented
from core.seats import Seat, seat_for_record, seat_in, seats
from core.storage import commands
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.core.base import Frozen, Key, Label, View
from rules.core.commands.characters import CreateCharacter
from rules.core.creation import CreationStep, Draft, DraftRoll, DraftSuggestion
from rules.core.figures import Breakdown, PaletteLine, Working
from rules.core.updates.state import Update
from rules.dice.odds import Odds
from rules.views.characters import CharacterSummary
from sheets import drafts, editing, queries


class NewCharacter(Frozen):
    """This describes a character to create, and names the campaign to create it in."""

    campaign: Key
    name: Label
    npc: bool = False
    sheet: dict[str, Any] = {}


class DraftView(View):
    """This holds the choices made so far for a new character, and what the creation page shows for them."""

    draft: dict[str, Any]
    steps: list[CreationStep]
    page: SerializeAsAny[View]


def _reply_with_character(request: Request, character_id: str, status: int = 200) -> Response:
    # The seat is read afresh, because one from before a write would still show the old character.
    seat = seat_for_record(request, character_id, "character")
    return reply(queries.character_view(seat.snapshot, character_id, seat.viewer), status)


def _reply_with_draft(seat: Seat, draft: Draft) -> Response:
    ruleset = seat.snapshot.ruleset
    return reply(DraftView(draft=draft.model_dump(), steps=draft.steps(ruleset), page=draft.page(ruleset)))


@documented("list_characters", "GET", Listing[CharacterSummary], parameters=[OpenApiParameter("archived", bool)])
@api_view(["GET"])
def character_list(request: Request, campaign_id: str) -> Response:
    """Lists the party and then the NPCs. With `archived=true`, it lists the archived characters instead."""
    seat = seat_in(request, campaign_id)
    collections = ["party", "npcs"]
    if request.query_params.get("archived") == "true":
        collections = ["archive"]

    summaries = []
    for collection in collections:
        summaries += collection_summaries(seat.snapshot, collection, seat.viewer)
    return reply(Listing(results=summaries))


@documented("list_my_characters", "GET", Listing[OwnCharacter])
@documented("create_character", "POST", queries.CharacterView, NewCharacter, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def my_characters(request: Request) -> Response:
    """Lists the caller's characters in every campaign, or makes one that they own. Only the GM makes NPCs."""
    if request.method == "GET":
        return reply(Listing(results=characters_at(seats(request))))

    new = NewCharacter.model_validate(json_body(request))
    create = CreateCharacter(name=new.name, npc=new.npc, sheet=new.sheet)
    seat = seat_in(request, new.campaign)
    receipt = commands.send(seat, [create], retry_of(request))
    return _reply_with_character(request, receipt.result["character"], 201)


@documented("get_character", "GET", queries.CharacterView)
@documented("edit_character", "PATCH", queries.CharacterView, editing.Patch, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH"])
def character(request: Request, key: str) -> Response:
    """Returns a character as the caller may see it. `PATCH` changes it first."""
    if request.method == "PATCH":
        seat = seat_for_record(request, key, "character")
        patch = editing.Patch.model_validate(json_body(request))
        editing.apply_patch(seat, key, patch, retry_of(request))
    return _reply_with_character(request, key)


@documented("command_character", "POST", Answer, commands_at("character"), parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def send_command(request: Request, key: str) -> Response:
    """Carries out a command for a character. The caller must be its owner or the GM."""
    seat = seat_for_record(request, key, "character")
    command = commands.parse(seat, "character", json_body(request), key)
    receipt = editing.send(seat, command, retry_of(request))
    return answer(seat, receipt)


@documented("preview_character_command", "POST", Odds | Working, commands_at("character"))
@api_view(["POST"])
def odds(request: Request, key: str) -> Response:
    """Returns the exact odds of a check, or the working of a command without dice. Nothing is rolled or changed."""
    return preview_at(request, "character", key)


@documented("explain_value", "GET", Breakdown)
@api_view(["GET"])
def breakdown(request: Request, key: str, value: str) -> Response:
    """Explains how a stat or a derived value comes about."""
    seat = seat_for_record(request, key, "character")
    return reply(queries.breakdown(seat.snapshot, key, seat.viewer, value))


@documented("get_palette", "GET", Listing[PaletteLine])
@api_view(["GET"])
def palette(request: Request, key: str) -> Response:
    """Lists the character's own rolls, as lines that can be sent in the chat."""
    seat = seat_for_record(request, key, "character")
    return reply(Listing(results=queries.palette(seat.snapshot, key, seat.viewer)))


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
@documented("get_portrait", "GET", "image/webp")
@documented("set_portrait", "POST", Receipt, UPLOAD)
@documented("remove_portrait", "DELETE", Receipt)
@api_view(["GET", "POST", "DELETE"])
def portrait(request: Request, key: str) -> HttpResponse:
    """Returns, replaces or removes the character's portrait."""
    seat = seat_for_record(request, key, "character")
    if request.method == "GET":
        image_id = seat.snapshot.character(key, seat.viewer).portrait
        return images.serve(seat.campaign, image_id)
    upload = uploaded(request) if request.method == "POST" else None
    return reply(editing.set_portrait(seat, key, upload, retry_of(request)))


@documented("get_draft", "GET", DraftView)
@documented("edit_draft", "PATCH", DraftView, dict[str, Any])
@documented("discard_draft", "DELETE", Done)
@api_view(["GET", "PATCH", "DELETE"])
def own_draft(request: Request, campaign_id: str) -> Response:
    """Returns, changes or discards the character that the caller is making, with the choices that are left."""
    seat = seat_in(request, campaign_id)
    if request.method == "DELETE":
        drafts.discard(seat)
        return reply(Done())
    if request.method == "PATCH":
        return _reply_with_draft(seat, drafts.edit(seat, json_body(request)))
    return _reply_with_draft(seat, drafts.load(seat))


@documented("roll_draft", "POST", DraftView, DraftRoll, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll_draft(request: Request, campaign_id: str) -> Response:
    """Rolls the dice for the caller's draft. The roll is shown in the log."""
    seat = seat_in(request, campaign_id)
    draft_roll = DraftRoll.model_validate(json_body(request))
    draft = drafts.roll(seat, draft_roll, retry_of(request))
    return _reply_with_draft(seat, draft)


@documented("suggest_draft", "POST", DraftView, DraftSuggestion, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def suggest_draft(request: Request, campaign_id: str) -> Response:
    """Makes the choices that are left in the caller's draft and names it in their language, ready to finish."""
    seat = seat_in(request, campaign_id)
    suggestion = DraftSuggestion.model_validate(json_body(request))
    draft = drafts.suggest(seat, suggestion, retry_of(request))
    return _reply_with_draft(seat, draft)


@documented("finish_draft", "POST", queries.CharacterView, None, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def finish_draft(request: Request, campaign_id: str) -> Response:
    """Turns the caller's draft into a character, and returns that character."""
    seat = seat_in(request, campaign_id)
    receipt = drafts.finish(seat, retry_of(request))
    return _reply_with_character(request, receipt.result["character"], 201)


@documented("list_updates", "GET", Listing[Update])
@api_view(["GET"])
def updates(request: Request, key: str) -> Response:
    """Lists the edits to what the character holds, which `take_update` answers. Only its player and the GM get any."""
    seat = seat_for_record(request, key, "character")
    holder = seat.snapshot.character(key, seat.viewer)
    return reply(Listing(results=waiting_for(seat.snapshot, seat.viewer, holder)))
