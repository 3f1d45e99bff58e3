"""A campaign at a glance."""

from django.http import HttpRequest, HttpResponse

from campaigns import shown
from campaigns.journal import reading
from campaigns.live.log_regions import log_regions
from campaigns.live.pages import Regions, frame_regions, live_page, render_live
from campaigns.live.pieces import piece
from campaigns.membership.seats import seat_in
from campaigns.storage.snapshot import Snapshot
from rules.characters import Viewer

LATEST_PAGES = 5


@live_page
def overview_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    party = shown.shelf_glances(snapshot, "party", viewer)
    pages = reading.visible(snapshot.campaign, viewer)
    shared = {"campaign": snapshot.campaign.id, "gm": viewer.gm, "plays": viewer.plays}
    return frame_regions(snapshot, viewer) | {
        "next": piece(
            "campaigns/overview.html#next",
            alone=len(snapshot.members) == 1,
            own=bool(shown.own_characters(snapshot, viewer)),
            claimable=any(each.unclaimed for each in party),
            fight=not snapshot.game.tracker or shown.current_encounter(snapshot, viewer) is not None,
            **shared,
        ),
        "party": piece("campaigns/glances.html#list", glances=party, **shared),
        "encounters": piece(
            "campaigns/overview.html#encounters", encounters=shown.summaries(snapshot, viewer), **shared
        ),
        "pages": piece("campaigns/journal/index.html#pages", pages=reading.summaries(pages, viewer, LATEST_PAGES)),
        "stash": piece("campaigns/overview.html#stash", stash=snapshot.stash),
        **log_regions(snapshot, viewer),
    }


def overview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), overview_page, "campaigns/overview.html", tab="overview")
