"""The composer, and what can be done about a line once it is said."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.limits import TYPING
from campaigns.log.regions import views_html
from campaigns.log.speakers import Composed
from core import log
from core.live import relay
from core.live.messages import Signal
from core.seats import seat_in
from core.storage import amendments, commands
from core.web.bodies import form_body, retry_of


@require_POST
def say(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    command = Composed.model_validate(form_body(request.POST)).command()
    commands.send(seat, [command], retry_of(request))
    return HttpResponse(status=204)


@require_POST
def typing(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """By the member's own name, since the GM may be about to speak as someone whom nobody knows of."""
    seat, channel = seat_in(request, campaign_id).as_player(), request.POST.get("audience")
    TYPING.count(seat.user.id)
    if channel in ("main", "aside"):
        values = {"name": seat.user.name, "channel": channel, "typing": "stopped" not in request.POST}
        relay.pass_on(campaign_id, Signal(name="typing", sender=seat.user.id, values=values, readers=None))
    return HttpResponse(status=204)


def speakers_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    snapshot = seat_in(request, campaign_id).as_gm().snapshot
    everyone = [*reversed(snapshot.collection("npcs")), *snapshot.collection("party")]
    return render(request, "campaigns/composer.html#others", {"speakers": [each.voice for each in everyone]})


def line_dialog(request: HttpRequest, campaign_id: str, revision: int) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_player()
    entry = log.entry_view(amendments.find_entry(seat, revision), seat.viewer, seat.campaign.game.words)
    context = {"campaign": campaign_id, "gm": seat.viewer.gm, "entry": entry, "row": views_html(seat, [entry])}
    return render(request, "campaigns/line.html", context | {"event": entry.events[0]})
