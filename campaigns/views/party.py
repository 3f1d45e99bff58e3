"""What the party has in common: its time and its stash."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import shown
from campaigns.live.messages import Regions
from campaigns.live.pages import frame_regions, live_page, render_live
from campaigns.live.parts import Drawing
from campaigns.membership.seats import seat_in
from campaigns.storage import commands
from campaigns.web.bodies import form_body
from rules.characters import Character
from rules.clock import show_clock
from rules.stash import PORTABLE


def clock_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    snapshot = seat.snapshot
    if request.method == "POST":
        working = commands.preview(seat, commands.parse(seat, "clock", form_body(request.POST)))
        return render(request, "campaigns/working.html", {"working": working})
    context = {
        "campaign": campaign_id,
        "system": seat.campaign.system,
        "clock": show_clock(snapshot.clock, snapshot.ruleset.daylight),
        "party": shown.shelf_glances(snapshot, "party", seat.viewer),
    }
    return render(request, "campaigns/clock.html", context)


def _carrier(character: Character) -> dict[str, Any]:
    rows = [row for name in PORTABLE for row in getattr(character.sheet, name, ())]
    return {"id": character.id, "name": character.name, "money": character.sheet.money, "rows": rows}


@live_page
def stash_page(drawing: Drawing, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    own = [character for character in snapshot.shelf("party") if viewer.controls(character)]
    reads = snapshot.stash.fingerprint, *(character.fingerprint for character in own)
    stash = drawing.shared(
        "campaigns/stash.html#stash", reads, lambda: {"stash": snapshot.stash, "carriers": list(map(_carrier, own))}
    )
    return frame_regions(drawing) | {"stash": stash}


def stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), stash_page, "campaigns/stash.html", tab="overview")
