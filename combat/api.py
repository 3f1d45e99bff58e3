"""Encounters and the card table in the API."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.play import preview_at
from campaigns.queries import EncounterSummary, summaries
from combat import forecasting
from combat.queries import EncounterReply, card_table, encounter_reply
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, any_of, commands_at, documented
from core.seats import seat_at, seat_in
from core.storage import commands
from core.web.bodies import json_body, retry_of
from rules.board.movement import Way
from rules.core.base import Key
from rules.dice.odds import Odds
from rules.registry import GAMES
from rules.tracker.commands.loot import Spoil, spoils
from rules.tracker.commands.scene import EncounterPlan
from rules.tracker.forecast.tally import Forecast


class NewEncounter(EncounterPlan):
    campaign: Key


def _encounter(request: Request, key: str, status: int = 200) -> Response:
    seat = seat_at(request, key, "encounter")
    return reply(encounter_reply(seat.snapshot, key, seat.viewer), status)


@documented("list_encounters", "GET", Listing[EncounterSummary], parameters=[OpenApiParameter("closed", bool)])
@api_view(["GET"])
def encounter_list(request: Request, campaign_id: str) -> Response:
    """Those prepared or running; with `closed=true`, the closed ones instead."""
    seat = seat_in(request, campaign_id)
    collection = "closed" if request.query_params.get("closed") == "true" else "encounters"
    return reply(Listing(results=summaries(seat.snapshot, seat.viewer, collection)))


@documented("create_encounter", "POST", EncounterReply, NewEncounter, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def create(request: Request) -> Response:
    wanted = NewEncounter.model_validate(json_body(request))
    seat = seat_in(request, wanted.campaign)
    command = commands.parse(seat, "campaign", wanted.model_dump(exclude={"campaign"}) | {"type": "create_encounter"})
    return _encounter(request, commands.send(seat, [command], retry_of(request)).result["encounter"], 201)


@documented("get_encounter", "GET", EncounterReply)
@api_view(["GET"])
def encounter(request: Request, key: str) -> Response:
    return _encounter(request, key)


@documented("preview_encounter_command", "POST", any_of([Odds, Way]), commands_at("encounter"))
@api_view(["POST"])
def odds(request: Request, key: str) -> Response:
    """The exact odds of an attack, or the way that a move would take on a board. Nothing is rolled or changed."""
    return preview_at(request, "encounter", key)


@documented("forecast", "POST", Forecast, forecasting.Wanted)
@api_view(["POST"])
def forecast(request: Request, key: str) -> Response:
    """Plays the encounter out many times, for the GM, without its board. Nothing is changed."""
    plan = forecasting.plan_for(seat_at(request, key, "encounter"), key)
    wanted = forecasting.Wanted.model_validate(json_body(request))
    return reply(plan.forecast(forecasting.play_out(plan, wanted.seed, 0, wanted.fights), wanted.seed))


@documented("get_cards", "GET", any_of(game.card_table.view_type for game in GAMES.values() if game.card_table))
@api_view(["GET"])
def cards(request: Request, campaign_id: str) -> Response:
    """The card table, in a game that has one. A card that the caller may not see is null."""
    seat = seat_in(request, campaign_id)
    return reply(card_table(seat.snapshot, seat.viewer))


@documented("list_loot", "GET", Listing[Spoil])
@api_view(["GET"])
def loot(request: Request, key: str) -> Response:
    """For the GM: what the encounter's NPCs carry, and `loot` could take."""
    seat = seat_at(request, key, "encounter")
    play = seat.snapshot.read_only_play(key, seat.viewer)
    seat.as_gm()
    return reply(Listing(results=spoils(play)))
