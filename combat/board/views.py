"""These views serve the board's dialog, its tools and its picture.

In each, `key` is the id of a map if `address` is "board", and of an encounter on a map if it is "encounter".
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.limits import PINGS
from combat.board import picks, pictures, pings, shapes, upload_notes, uploads
from combat.board.queries import map_at, require_map_at
from core.live import relay
from core.live.messages import Signal
from core.seats import Seat, seat_for_record
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.board.cells import Cell
from rules.board.fields import CellInput
from rules.core.base import Lenient
from rules.errors import MissingError
from rules.views.visible_map import MapAddress, VisibleMap


class Ping(Lenient):
    """A ping points at a cell for a moment."""

    cell: CellInput


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
def dialog(request: HttpRequest, address: str, key: str) -> HttpResponse:
    """Shows the GM the board's settings. A POST uploads a picture or a map as the new board."""
    seat = seat_for_record(request, key, address)
    # What is secret must be a 404 for a player, so it is looked up before the role is checked.
    visible_map = map_at(seat, address, key)
    at = MapAddress(address, key)
    seat.require_gm()
    if request.method == "POST":
        options = uploads.MapOptions.model_validate(form_body(request.POST))
        receipt = uploads.load_map(seat, at, uploaded(request), options, retry_of(request))
        return upload_notes.answer(request, at, receipt.warnings)
    board = visible_map.board_state.board if visible_map else None
    return render(request, "combat/board/dialog.html", {"at": at, "board": board})


@require_GET
@never_cache
def pick(request: HttpRequest, address: str, key: str) -> HttpResponse:
    """Returns the marks and the buttons for the points that someone has picked with a tool. Nothing is changed."""
    seat = seat_for_record(request, key, address)
    visible_map = require_map_at(seat, address, key)
    picked = picks.Pick.model_validate({"tool": "play", **form_body(request.GET)})
    tool = picks.TOOLS[picked.tool]
    if tool.gm_only:
        seat.require_gm()

    preview = picks.PickPreview(seat, visible_map, picked)
    if preview.is_arrival():
        tool = picks.ARRIVAL
    tracker = seat.campaign.game.tracker
    context = {
        "campaign": seat.campaign.id,
        "system": seat.campaign.system,
        "gm": seat.viewer.gm,
        "at": visible_map.address,
        "encounter": key if visible_map.encounter else None,
        "tool": picked.tool,
        "cell": preview.cell,
        "to": shapes.joined(preview.cell),
        "harm": tracker.display.harm_dialog if tracker else None,
    }
    context |= tool.build_context(preview)
    return render(request, f"combat/board/picks.html#{tool.partial}", context)


def send_ping(seat: Seat, visible_map: VisibleMap, cell: Cell) -> None:
    """Points at a cell on every open page that may show the map. Spectators cannot, and there is a rate limit."""
    seat.require_player()
    PINGS.count(seat.user.id)
    values = {"map": visible_map.board_state.board.id, "cell": cell, "name": seat.user.name}
    readers = pings.readers_of(seat, visible_map, cell)
    signal = Signal(name="ping", sender=seat.user.id, values=values, readers=readers)
    relay.pass_on(seat.campaign.id, signal)


@require_POST
def ping(request: HttpRequest, address: str, key: str) -> HttpResponse:
    """Points at a cell on every open page. Nothing is stored."""
    seat = seat_for_record(request, key, address)
    body = Ping.model_validate(form_body(request.POST))
    send_ping(seat, require_map_at(seat, address, key), body.cell)
    return HttpResponse(status=204)


def _find_tile(tiles: list[pictures.Tile], number: int) -> pictures.Tile:
    """Returns the tile with this number. Raises MissingError if there is none."""
    for candidate in tiles:
        if candidate.number == number:
            return candidate
    raise MissingError


@slow
@require_GET
def tile(request: HttpRequest, address: str, key: str, number: int) -> HttpResponse:
    """Returns one tile of the board's picture, with every cell blanked that the viewer has not seen."""
    seat = seat_for_record(request, key, address)
    visible_map = require_map_at(seat, address, key)
    # With `eyes`, even the GM gets only what the party has seen, because the shared screen is opened in their browser.
    sees_all = seat.viewer.gm and "eyes" not in request.GET
    board_state = visible_map.board_state if sees_all else visible_map.as_the_table_sees_it()
    visible_tile = _find_tile(pictures.tiles(board_state, sees_all), number)

    # The version changes whenever the pixels do, so only an address with the present version may be cached.
    if request.GET.get("v") == visible_tile.version:
        cache_control = "private, max-age=86400"
    else:
        cache_control = "no-store"
    content = pictures.tile_bytes(seat.campaign.id, visible_tile)
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": cache_control})
