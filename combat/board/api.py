"""The board in the API. Its commands go to its encounter."""

from django.http import HttpResponse
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from combat.board import pictures, uploads, views
from combat.board.queries import board_of
from core.api.helpers import Done, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented
from core.seats import seat_at
from core.storage.writes import Receipt
from core.web.bodies import form_body, json_body, retry_of, uploaded
from rules.errors import MissingError
from rules.views.board import BoardView, show_board

MAP = UPLOAD | {
    "properties": {
        "file": {"type": "string", "format": "binary"},
        "metres": {"type": "number"},
        "dark": {"type": "boolean", "default": False},
        "fog": {"type": "boolean", "default": True},
    }
}


@documented("get_board", "GET", BoardView)
@documented("load_map", "POST", Receipt, MAP, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def board(request: Request, key: str) -> Response:
    """As far as the caller has seen it. The GM posts a picture or a Universal VTT map, which starts with fog on."""
    seat = seat_at(request, key, "encounter")
    if request.method == "POST":
        seat.snapshot.encounter(key, seat.viewer)
        seat.as_gm()
        file, wanted = uploaded(request), uploads.Wanted.model_validate(form_body(request.POST))
        return reply(uploads.load(seat, key, file, wanted, retry_of(request)))
    return reply(show_board(*board_of(seat, key)))


@documented("get_board_picture", "GET", "image/webp")
@api_view(["GET"])
def picture(request: Request, key: str) -> HttpResponse:
    """The whole picture, with every cell blanked that the caller has not seen."""
    seat = seat_at(request, key, "encounter")
    _, ground = board_of(seat, key)
    if ground.board.picture is None:
        raise MissingError
    content = pictures.whole_bytes(seat.campaign.id, ground.board.picture, pictures.tiles(ground, seat.viewer.gm))
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": "no-store"})


@documented("ping_board", "POST", Done, views.Ping)
@api_view(["POST"])
def ping(request: Request, key: str) -> Response:
    """Points at a cell on every open page. Nothing is stored."""
    views.send_ping(seat_at(request, key, "encounter"), key, views.Ping.model_validate(json_body(request)))
    return reply(Done())
