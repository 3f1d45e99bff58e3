"""These are the API's endpoints for scenes, the stage and rollable tables."""

from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import Seat, seat_for_page, seat_in
from core.storage import commands
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of
from rules.core.stage.commands import CreateScene, ScenePlan
from rules.core.stage.state import Scene
from table.sound.queries import MusicView, PlayedOnceView, heard_by, music_view, played_once_view
from table.stage import tables
from table.stage.queries import StageView, find_scene, stage_view


class StageWithSound(StageView):
    """This is what the stage shows, and what is heard with it."""

    sound: MusicView | None = Field(description="This is the music that loops.")
    played_once: PlayedOnceView | None


def _create_scene(request: Request, seat: Seat) -> Response:
    plan = ScenePlan.model_validate(json_body(request))
    command = CreateScene(**dict(plan))
    receipt = commands.send(seat, [command], retry_of(request))
    scene = find_scene(seat.snapshot, receipt.result["scene"])
    return reply(scene, status.HTTP_201_CREATED)


@documented("list_scenes", "GET", Listing[Scene], parameters=[OpenApiParameter("archived", bool)])
@documented("create_scene", "POST", Scene, ScenePlan, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def scenes(request: Request, campaign_id: str) -> Response:
    """Lists the scenes or creates one, for the GM alone. To edit or show a scene, send a command to the stage."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _create_scene(request, seat)
    archived = request.query_params.get("archived") == "true"
    collection = "old_scenes" if archived else "scenes"
    return reply(Listing(results=seat.snapshot.collection(collection)))


@documented("get_stage", "GET", StageWithSound)
@api_view(["GET"])
def stage(request: Request, campaign_id: str) -> Response:
    """Returns the scene that is on every screen, and the sound that is playing."""
    seat = seat_in(request, campaign_id)
    shown = stage_view(seat.snapshot, seat.viewer, "api_picture")
    heard = heard_by(seat.snapshot, seat.viewer)
    music = music_view(campaign_id, heard, "api_sound_file")
    played_once = played_once_view(campaign_id, heard, "api_sound_file")
    return reply(StageWithSound(**dict(shown), sound=music, played_once=played_once))


@documented("roll_table", "POST", Receipt, tables.TableRoll, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def roll_table(request: Request, page_id: str, number: int) -> Response:
    """Rolls one of a page's rollable tables, counted from 0. Whoever can read the table can read the result."""
    seat = seat_for_page(request, page_id)
    options = tables.TableRoll.model_validate(json_body(request))
    receipt = tables.roll(seat, page_id, number, options, retry_of(request))
    return reply(receipt)
