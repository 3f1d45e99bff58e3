"""What the party has in common: its time and its stash."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import shown
from campaigns.live.pages import Regions, frame_regions, live_page, render_live
from campaigns.live.pieces import piece
from campaigns.membership.seats import seat_in
from campaigns.storage import commands
from campaigns.storage.snapshot import Snapshot
from campaigns.web.bodies import form_body
from rules.characters import Viewer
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


@live_page
def stash_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    carriers = [
        {
            "id": each.id,
            "name": each.name,
            "money": each.sheet.money,
            "rows": [row for name in PORTABLE for row in getattr(each.sheet, name, ())],
        }
        for each in snapshot.shelf("party")
        if viewer.controls(each)
    ]
    shown = {"stash": snapshot.stash, "carriers": carriers, "plays": viewer.plays, "campaign": snapshot.campaign.id}
    return frame_regions(snapshot, viewer) | {"stash": piece("campaigns/stash.html#stash", **shown)}


def stash(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), stash_page, "campaigns/stash.html", tab="overview")
