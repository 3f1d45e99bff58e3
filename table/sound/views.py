"""These views serve the GM's dialog for sounds, and the sounds themselves."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns import sounds
from campaigns.upkeep import bin
from core.markup import links
from core.seats import Seat, seat_in
from core.web.bodies import retry_of, uploaded
from core.web.handling import MEGABYTE, Pool, takes_upload
from table.sound import changes, serving
from table.sound.queries import find_sound


def _dialog(request: HttpRequest, seat: Seat) -> HttpResponse:
    context = {
        "campaign": seat.campaign.id,
        "sounds": sounds.playable(seat.campaign),
        "suffixes": ",".join(links.SOUND_SUFFIXES),
        "most": settings.LARGEST_SOUND // MEGABYTE,
    }
    return render(request, "table/sound/dialog.html", context)


@takes_upload(settings.LARGEST_SOUND, Pool.SLOW)
def sounds_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM's sounds. A post adds one first."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        changes.add(seat, uploaded(request), retry_of(request))
    return _dialog(request, seat)


@require_POST
def change_sound(request: HttpRequest, campaign_id: str, sound_id: str) -> HttpResponse:
    """Renames a sound or puts it in the bin, and shows the dialog again."""
    seat = seat_in(request, campaign_id).require_gm()
    sound = find_sound(seat, sound_id)
    if "_remove" in request.POST:
        bin.put(seat, bin.Thing(kind="sound", id=sound.id))
    else:
        renaming = changes.Renaming(name=request.POST.get("name", ""))
        changes.rename(seat, sound, renaming.name)
    return _dialog(request, seat)


@require_safe
def sound_file(request: HttpRequest, campaign_id: str, sound_id: str) -> HttpResponseBase:
    seat = seat_in(request, campaign_id)
    return serving.serve(request, find_sound(seat, sound_id))
