"""A campaign at a glance, and its whole log."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import BaseModel

from campaigns import log, queries
from campaigns.live.pages import Regions, entry_piece, frame_regions, live_page, log_region, render_live
from campaigns.live.pieces import piece
from campaigns.seats import seat_in
from campaigns.snapshot import Snapshot
from campaigns.undo import Revision
from rules.characters import Viewer


@live_page
def overview_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    party = queries.shelf_cards(snapshot, "party", viewer)
    shared = {"campaign": snapshot.campaign.id, "gm": viewer.gm, "plays": viewer.plays}
    return frame_regions(snapshot, viewer) | {
        "next": piece(
            "campaigns/overview.html#next",
            alone=len(snapshot.members) == 1,
            own=bool(queries.own_characters(snapshot, viewer)),
            claimable=any(each.unclaimed for each in party),
            fight=not snapshot.game.tracker or queries.current_encounter(snapshot, viewer) is not None,
            **shared,
        ),
        "party": piece("campaigns/cards.html#list", cards=party, **shared),
        "encounters": piece(
            "campaigns/overview.html#encounters", encounters=queries.summaries(snapshot, viewer), **shared
        ),
        "log": log_region(snapshot, viewer),
    }


def overview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), overview_page, "campaigns/overview.html", tab="overview")


class Cursor(BaseModel):
    before: Revision | None = None


def history(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    entries = log.recent(seat.snapshot, seat.viewer, Cursor.model_validate(request.GET.dict()).before, log.PAGE)
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "entries": [entry_piece(seat.snapshot, entry) for entry in entries],
        "earlier": entries[-1].revision if len(entries) == log.PAGE else None,
    }
    return render(request, "campaigns/history.html", context)
