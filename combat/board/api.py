"""These are the board's API views. Commands about a board are sent to its encounter, and not here."""

from django.conf import settings
from django.http import HttpResponse
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from combat.board import pictures, uploads, views
from combat.board.queries import board_of
from core.api.helpers import Done, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from core.seats import seat_for_record
from core.storage.writes import Receipt
from core.web.bodies import form_body, json_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.errors import MissingError
from rules.views.board import BoardView, show_board

MAP_UPLOAD_SCHEMA = UPLOAD | {
    "properties": {
        "file": {"type": "string", "format": "binary"},
        "metres": {"type": "number"},
        "dark": {"type": "boolean", "default": False},
        "fog": {"type": "boolean", "default": True},
    }
}


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
@documented("get_board", "GET", BoardView)
@documented("load_map", "POST", Receipt, MAP_UPLOAD_SCHEMA, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def board(request: Request, key: str) -> Response:
    """GET returns as much of the board as the caller has seen.

    With POST, the GM uploads a picture or a Universal VTT map as the new board. It starts with fog on by default.
    """
    seat = seat_for_record(request, key, "encounter")
    if request.method == "POST":
        # A secret encounter must be a 404 for a player, so it is looked up before the role is checked.
        seat.snapshot.encounter(key, seat.viewer)
        seat.require_gm()
        file = uploaded(request)
        options = uploads.MapOptions.model_validate(form_body(request.POST))
        receipt = uploads.load_map(seat, key, file, options, retry_of(request))
        return reply(receipt)
    encounter, board_state = board_of(seat, key)
    return reply(show_board(encounter, board_state))


@slow
@documented("get_board_picture", "GET", "image/webp")
@api_view(["GET"])
def picture(request: Request, key: str) -> HttpResponse:
    """Returns the board's whole picture. Every cell that the caller has not seen is blanked."""
    seat = seat_for_record(request, key, "encounter")
    _, board_state = board_of(seat, key)
    if board_state.board.picture is None:
        raise MissingError
    tiles = pictures.tiles(board_state, seat.viewer.gm)
    content = pictures.whole_bytes(seat.campaign.id, board_state.board.picture, tiles)
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": "no-store"})


@documented("ping_board", "POST", Done, views.Ping)
@api_view(["POST"])
def ping(request: Request, key: str) -> Response:
    """Points at a cell on every open page. Nothing is stored."""
    seat = seat_for_record(request, key, "encounter")
    body = views.Ping.model_validate(json_body(request))
    views.send_ping(seat, key, body.cell)
    return reply(Done())
