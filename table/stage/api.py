"""Scenes, the stage and rollable tables in the API."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import seat_in, seat_with
from core.storage import commands
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of
from rules.core.stage.commands import CreateScene, ScenePlan
from rules.core.stage.state import Scene
from table.stage import tables
from table.stage.queries import StageView, find_scene, stage_view


@documented("list_scenes", "GET", Listing[Scene], parameters=[OpenApiParameter("archived", bool)])
@documented("create_scene", "POST", Scene, ScenePlan, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def scenes(request: Request, campaign_id: str) -> Response:
    """For the GM. The stage's commands edit and show them."""
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "POST":
        command = CreateScene(**dict(ScenePlan.model_validate(json_body(request))))
        key = commands.send(seat, [command], retry_of(request)).result["scene"]
        return reply(find_scene(seat.snapshot, key), 201)
    collection = "old_scenes" if request.query_params.get("archived") == "true" else "scenes"
    return reply(Listing(results=seat.snapshot.collection(collection)))


@documented("get_stage", "GET", StageView)
@api_view(["GET"])
def stage(request: Request, campaign_id: str) -> Response:
    """The scene that is on every screen."""
    return reply(stage_view(seat_in(request, campaign_id).snapshot, "api_picture"))


@documented("roll_table", "POST", Receipt, tables.TableRoll, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll_table(request: Request, page_id: str, number: int) -> Response:
    """Rolls one of a page's rollable tables, counted from 0. Whoever can read the table can read the result."""
    seat, wanted = seat_with(request, page_id), tables.TableRoll.model_validate(json_body(request))
    return reply(tables.roll(seat, page_id, number, wanted, retry_of(request)))
