"""These are the API views of maps. A map's board is served under its own id, and under that of an encounter on it.

Each address needs a view of its own, since OpenAPI takes an operation's name and description from its view.
"""

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.play import preview_at
from combat.board import pictures, uploads, views
from combat.board.queries import MapSummary, map_at, map_summaries, readable_pages, require_map_at
from core.api.helpers import Done, Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, commands_at, documented
from core.seats import seat_for_record, seat_in
from core.storage import commands
from core.web.bodies import form_body, json_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.board.map_commands import CreateMap, MapPlan
from rules.board.movement import Way
from rules.errors import MissingError
from rules.views.board import BoardView, show_board
from rules.views.visible_map import MapAddress

MAP_UPLOAD_SCHEMA = UPLOAD | {
    "properties": {
        "file": {"type": "string", "format": "binary"},
        "metres": {"type": "number"},
        "dark": {"type": "boolean", "description": "By default, a map file with a dim ambient light is dark."},
        "darkness_hides": {"type": "boolean", "default": False},
        "fog": {"type": "boolean", "default": True},
    }
}


@documented("list_maps", "GET", Listing[MapSummary], parameters=[OpenApiParameter("archived", bool)])
@documented("create_map", "POST", MapSummary, MapPlan, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def map_list(request: Request, campaign_id: str) -> Response:
    """GET lists the maps, of which players get only those that are shown. With POST, the GM adds a blank one."""
    seat = seat_in(request, campaign_id)
    if request.method == "GET":
        archived = request.query_params.get("archived") == "true"
        return reply(Listing(results=map_summaries(seat.snapshot, seat.viewer, archived)))
    plan = MapPlan.model_validate(json_body(request))
    receipt = commands.send(seat, [CreateMap(**dict(plan))], retry_of(request))
    return reply(MapSummary(id=receipt.result["map"], name=plan.name), 201)


@documented("preview_map_command", "POST", Way, commands_at("board"))
@api_view(["POST"])
def preview(request: Request, key: str) -> Response:
    """Returns the path that a move would take. Nothing is changed."""
    return preview_at(request, "board", key)


def _show_or_load_board(request: Request, address: str, key: str) -> Response:
    seat = seat_for_record(request, key, address)
    if request.method == "GET":
        visible_map = require_map_at(seat, address, key)
        return reply(show_board(visible_map, readable_pages(seat, visible_map.board_state.board)))
    # What is secret must be a 404 for a player, so it is looked up before the role is checked.
    map_at(seat, address, key)
    seat.require_gm()
    file = uploaded(request)
    options = uploads.MapOptions.model_validate(form_body(request.POST))
    return reply(uploads.load_map(seat, MapAddress(address, key), file, options, retry_of(request)))


def _serve_picture(request: Request, address: str, key: str) -> HttpResponse:
    seat = seat_for_record(request, key, address)
    board_state = require_map_at(seat, address, key).board_state
    if board_state.board.picture is None:
        raise MissingError
    tiles = pictures.tiles(board_state, seat.viewer.gm)
    content = pictures.whole_bytes(seat.campaign.id, board_state.board.picture, tiles)
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": "no-store"})


def _send_ping(request: Request, address: str, key: str) -> Response:
    seat = seat_for_record(request, key, address)
    body = views.Ping.model_validate(json_body(request))
    views.send_ping(seat, require_map_at(seat, address, key), body.cell)
    return reply(Done())


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
@documented("get_map_board", "GET", BoardView)
@documented("load_map_board", "POST", uploads.MapReceipt, MAP_UPLOAD_SCHEMA, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def map_board(request: Request, key: str) -> Response:
    """GET returns as much of the map as the caller has seen.

    With POST, the GM replaces it with a picture or a Universal VTT file. It starts with fog on by default.
    """
    return _show_or_load_board(request, "board", key)


@slow
@documented("get_map_picture", "GET", "image/webp")
@api_view(["GET"])
def map_picture(request: Request, key: str) -> HttpResponse:
    """Returns the map's whole picture. Every cell that the caller has not seen is blanked."""
    return _serve_picture(request, "board", key)


@documented("ping_map", "POST", Done, views.Ping)
@api_view(["POST"])
def map_ping(request: Request, key: str) -> Response:
    """Points at a cell on every open page. Nothing is stored."""
    return _send_ping(request, "board", key)


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
@documented("get_board", "GET", BoardView)
@documented("load_map", "POST", uploads.MapReceipt, MAP_UPLOAD_SCHEMA, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def encounter_board(request: Request, key: str) -> Response:
    """Returns or replaces the map that an encounter stands on. An upload lays a quick map if it has none."""
    return _show_or_load_board(request, "encounter", key)


@slow
@documented("get_board_picture", "GET", "image/webp")
@api_view(["GET"])
def encounter_picture(request: Request, key: str) -> HttpResponse:
    """Returns the picture of the map that an encounter stands on, with every unseen cell blanked."""
    return _serve_picture(request, "encounter", key)


@documented("ping_board", "POST", Done, views.Ping)
@api_view(["POST"])
def encounter_ping(request: Request, key: str) -> Response:
    """Points at a cell of the map that an encounter stands on. Nothing is stored."""
    return _send_ping(request, "encounter", key)
