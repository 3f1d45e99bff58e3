"""These views serve the board's dialog, its tools and its picture. In each, `key` is the id of the encounter."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.limits import PINGS
from campaigns import queries
from combat.board import picks, pictures, shapes, uploads
from combat.board.queries import board_of
from core.live import relay
from core.live.messages import Signal
from core.seats import Seat, seat_for_record
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.board.cells import Cell
from rules.board.fields import CellInput
from rules.core.base import Lenient
from rules.core.events import GM_ONLY
from rules.errors import MissingError


class Ping(Lenient):
    """A ping points at a cell for a moment."""

    cell: CellInput


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
def dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the board's settings. A POST uploads a picture or a map as the new board."""
    seat = seat_for_record(request, key, "encounter")
    # A secret encounter must be a 404 for a player, so it is looked up before the role is checked.
    board_state = queries.visible_encounter(seat.snapshot, key, seat.viewer).board_state
    seat.require_gm()
    if request.method == "POST":
        options = uploads.MapOptions.model_validate(form_body(request.POST))
        uploads.load_map(seat, key, uploaded(request), options, retry_of(request))
        return HttpResponse(status=204)
    board = board_state.board if board_state else None
    return render(request, "combat/board/dialog.html", {"encounter": key, "board": board})


@require_GET
@never_cache
def pick(request: HttpRequest, key: str) -> HttpResponse:
    """Returns the marks and the buttons for the points that someone has picked with a tool. Nothing is changed."""
    seat = seat_for_record(request, key, "encounter")
    encounter, board_state = board_of(seat, key)
    picked = picks.Pick.model_validate({"tool": "play", **form_body(request.GET)})
    tool = picks.TOOLS[picked.tool]
    if tool.gm_only:
        seat.require_gm()

    preview = picks.PickPreview(seat, encounter, board_state, picked)
    tracker = seat.campaign.game.tracker
    context = {
        "campaign": seat.campaign.id,
        "system": seat.campaign.system,
        "gm": seat.viewer.gm,
        "encounter": key,
        "tool": picked.tool,
        "cell": preview.cell,
        "to": shapes.joined(preview.cell),
        "harm": tracker.display.harm_dialog if tracker else None,
    }
    context |= tool.build_context(preview)
    return render(request, f"combat/board/picks.html#{tool.partial}", context)


def send_ping(seat: Seat, encounter_id: str, cell: Cell) -> None:
    """Points at a cell on every open page that may show the encounter. Spectators cannot, and there is a rate limit."""
    encounter, _ = board_of(seat, encounter_id)
    seat.require_player()
    PINGS.count(seat.user.id)
    values = {"encounter": encounter_id, "cell": cell, "name": seat.user.name}
    readers = GM_ONLY if encounter.fight.secret else None
    signal = Signal(name="ping", sender=seat.user.id, values=values, readers=readers)
    relay.pass_on(seat.campaign.id, signal)


@require_POST
def ping(request: HttpRequest, key: str) -> HttpResponse:
    """Points at a cell on every open page. Nothing is stored."""
    seat = seat_for_record(request, key, "encounter")
    body = Ping.model_validate(form_body(request.POST))
    send_ping(seat, key, body.cell)
    return HttpResponse(status=204)


def _find_tile(tiles: list[pictures.Tile], number: int) -> pictures.Tile:
    """Returns the tile with this number. Raises MissingError if there is none."""
    for candidate in tiles:
        if candidate.number == number:
            return candidate
    raise MissingError


@slow
@require_GET
def tile(request: HttpRequest, key: str, number: int) -> HttpResponse:
    """Returns one tile of the board's picture, with every cell blanked that the viewer has not seen."""
    seat = seat_for_record(request, key, "encounter")
    _, board_state = board_of(seat, key)
    # With `eyes`, even the GM gets only what the party has seen, because the shared screen is opened in their browser.
    sees_all = seat.viewer.gm and "eyes" not in request.GET
    visible_tile = _find_tile(pictures.tiles(board_state, sees_all), number)

    # The version changes whenever the pixels do, so only an address with the present version may be cached.
    if request.GET.get("v") == visible_tile.version:
        cache_control = "private, max-age=86400"
    else:
        cache_control = "no-store"
    content = pictures.tile_bytes(seat.campaign.id, visible_tile)
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": cache_control})
