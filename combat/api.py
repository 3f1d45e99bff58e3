"""These are the API views of encounters and of the card table. In each, `key` is the id of an encounter."""

from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.play import preview_at
from campaigns.queries import EncounterSummary, encounter_summaries
from combat import forecasting
from combat.queries import EncounterReply, card_table, encounter_reply
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, OfEveryGame, any_of, commands_at, documented
from core.seats import seat_for_record, seat_in
from core.storage import commands
from core.web.bodies import json_body, retry_of
from core.web.handling import slow
from rules.board.movement import Way
from rules.core.base import Key
from rules.dice.odds import Odds
from rules.tracker.commands.loot import Spoil, spoils
from rules.tracker.commands.scene import EncounterPlan
from rules.tracker.forecast.tally import Forecast


class NewEncounter(EncounterPlan):
    """This describes an encounter to create, and names the campaign that it belongs to."""

    campaign: Key
    group: Key | None = Field(None, description="While the party is split, it is this group's: an id, `rest` or `all`.")


def _reply_with_encounter(request: Request, key: str, status: int = 200) -> Response:
    """Loads an encounter afresh, and returns it as the caller sees it."""
    seat = seat_for_record(request, key, "encounter")
    return reply(encounter_reply(seat.snapshot, key, seat.viewer), status)


@documented("list_encounters", "GET", Listing[EncounterSummary], parameters=[OpenApiParameter("closed", bool)])
@api_view(["GET"])
def encounter_list(request: Request, campaign_id: str) -> Response:
    """Lists the encounters that are being prepared or played. With `closed=true`, it lists the closed ones instead."""
    seat = seat_in(request, campaign_id)
    collection = "closed" if request.query_params.get("closed") == "true" else "encounters"
    return reply(Listing(results=encounter_summaries(seat.snapshot, seat.viewer, collection)))


@documented("create_encounter", "POST", EncounterReply, NewEncounter, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def create(request: Request) -> Response:
    """Creates an encounter, and returns it. Only the GM may do this."""
    new_encounter = NewEncounter.model_validate(json_body(request))
    seat = seat_in(request, new_encounter.campaign)
    fields = new_encounter.model_dump(exclude={"campaign"})
    fields["type"] = "create_encounter"
    command = commands.parse(seat, "campaign", fields)
    receipt = commands.send(seat, [command], retry_of(request))
    return _reply_with_encounter(request, receipt.result["encounter"], status=201)


@documented("get_encounter", "GET", EncounterReply)
@api_view(["GET"])
def encounter(request: Request, key: str) -> Response:
    """Returns an encounter as the caller sees it, with what the caller can do in it."""
    return _reply_with_encounter(request, key)


@documented("preview_encounter_command", "POST", any_of([Odds, Way]), commands_at("encounter"))
@api_view(["POST"])
def odds(request: Request, key: str) -> Response:
    """Returns the exact odds of an attack, or the path of a move on a board. Nothing is rolled or changed."""
    return preview_at(request, "encounter", key)


@slow
@documented("forecast", "POST", Forecast, forecasting.Wanted)
@api_view(["POST"])
def forecast(request: Request, key: str) -> Response:
    """Plays the encounter out many times without its board, and tells the GM how it went. Nothing is changed."""
    seat = seat_for_record(request, key, "encounter")
    plan = forecasting.plan_for(seat, key)
    options = forecasting.Wanted.model_validate(json_body(request))
    counts = forecasting.play_in_child_process(plan, options.seed, first=0, count=options.fights)
    return reply(plan.forecast(counts, options.seed))


CARD_TABLE_VIEWS = OfEveryGame(lambda game: [game.card_table.view_type] if game.card_table else [])


@documented("get_cards", "GET", CARD_TABLE_VIEWS)
@api_view(["GET"])
def cards(request: Request, campaign_id: str) -> Response:
    """Returns the card table, in a game that has one. A card that the caller may not see is null."""
    seat = seat_in(request, campaign_id)
    return reply(card_table(seat.snapshot, seat.viewer))


@documented("list_loot", "GET", Listing[Spoil])
@api_view(["GET"])
def loot(request: Request, key: str) -> Response:
    """Lists, for the GM, what the encounter's NPCs carry and the `loot` command could take."""
    seat = seat_for_record(request, key, "encounter")
    # A secret encounter must be a 404 for a player, so it is looked up before the role is checked.
    play = seat.snapshot.read_only_play(key, seat.viewer)
    seat.require_gm()
    return reply(Listing(results=spoils(play)))
