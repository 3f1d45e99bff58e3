"""A campaign at a glance."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import shown
from campaigns.journal import reading
from campaigns.live.messages import Regions
from campaigns.live.pages import frame_regions, glance_rows, live_page, or_nobody, render_live
from campaigns.live.parts import Drawing
from campaigns.logbook.regions import log_regions
from campaigns.membership.seats import seat_in

LATEST_PAGES = 5


@live_page
def overview_page(drawing: Drawing, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    party, pages = snapshot.shelf("party"), reading.visible(snapshot.campaign, viewer)
    return frame_regions(drawing) | {
        "next": drawing.part(
            "campaigns/overview.html#next",
            alone=len(snapshot.members) == 1,
            own=bool(shown.own_characters(snapshot, viewer)),
            claimable=any(character.unclaimed and viewer.knows(character) for character in party),
            fight=not snapshot.game.tracker or shown.current_encounter(snapshot, viewer) is not None,
        ),
        "party": or_nobody(drawing, glance_rows(drawing, party)),
        "encounters": drawing.part(
            "campaigns/overview.html#encounters", encounters=tuple(shown.summaries(snapshot, viewer))
        ),
        "pages": drawing.part(
            "campaigns/journal/index.html#pages", pages=tuple(reading.summaries(pages, viewer, LATEST_PAGES))
        ),
        "stash": drawing.shared(
            "campaigns/overview.html#stash", snapshot.stash.fingerprint, lambda: {"stash": snapshot.stash}
        ),
        **log_regions(drawing),
    }


def overview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    if seat.campaign.vault_of_id:
        # A page whose subject has gone comes here, and a vault has only its characters to show.
        return redirect("characters", campaign_id)
    return render_live(request, seat, overview_page, "campaigns/overview.html", tab="overview")
