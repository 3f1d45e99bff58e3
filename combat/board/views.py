"""The board's dialog, its tools and its picture."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from pydantic import BaseModel

from accounts.limits import PINGS
from campaigns import queries
from combat.board import picks, pictures, shapes, uploads
from combat.board.queries import board_of
from core.live import relay
from core.live.messages import Signal
from core.seats import Seat, seat_at
from core.web.bodies import form_body, retry_of, uploaded
from rules.board.fields import GivenCell
from rules.core.events import GM_ONLY
from rules.errors import MissingError


class Ping(BaseModel):
    cell: GivenCell


def dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "encounter")
    ground = queries.sight(seat.snapshot, key, seat.viewer).ground
    seat.as_gm()
    if request.method == "POST":
        wanted = uploads.Wanted.model_validate(form_body(request.POST))
        uploads.load(seat, key, uploaded(request), wanted, retry_of(request))
        return HttpResponse(status=204)
    return render(request, "combat/board/dialog.html", {"encounter": key, "board": ground and ground.board})


@require_GET
@never_cache
def pick(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "encounter")
    sight, ground = board_of(seat, key)
    picked = picks.Pick.model_validate({"tool": "play", **form_body(request.GET)})
    if picked.tool not in picks.FOR_EVERYONE:
        seat.as_gm()
    picking, (partial, work_out) = picks.Picking(seat, sight, ground, picked), picks.TOOLS[picked.tool]
    context = {
        "campaign": seat.campaign.id,
        "system": seat.campaign.system,
        "gm": seat.viewer.gm,
        "encounter": key,
        "tool": picked.tool,
        "cell": picking.cell,
        "to": shapes.joined(picking.cell),
        "harm": seat.campaign.game.tracker and seat.campaign.game.tracker.harm_dialog,
    }
    return render(request, f"combat/board/picks.html#{partial}", context | work_out(picking))


def send_ping(seat: Seat, key: str, wanted: Ping) -> None:
    sight, _ = board_of(seat, key)
    PINGS.count(seat.as_player().user.id)
    values = {"encounter": key, "cell": wanted.cell, "name": seat.user.name}
    readers = GM_ONLY if sight.fight.secret else None
    relay.pass_on(seat.campaign.id, Signal(name="ping", sender=seat.user.id, values=values, readers=readers))


@require_POST
def ping(request: HttpRequest, key: str) -> HttpResponse:
    send_ping(seat_at(request, key, "encounter"), key, Ping.model_validate(form_body(request.POST)))
    return HttpResponse(status=204)


@require_GET
def tile(request: HttpRequest, key: str, number: int) -> HttpResponse:
    """With `eyes`, even the GM gets what the party has seen: the shared screen is opened in their browser."""
    seat = seat_at(request, key, "encounter")
    shown_tiles = pictures.tiles(board_of(seat, key)[1], whole=seat.viewer.gm and "eyes" not in request.GET)
    found = next((each for each in shown_tiles if each.number == number), None)
    if found is None:
        raise MissingError
    keeping = "private, max-age=86400" if request.GET.get("v") == found.version else "no-store"
    content = pictures.tile_bytes(seat.campaign.id, found)
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": keeping})
