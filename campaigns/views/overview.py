"""A campaign at a glance."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import queries
from campaigns.journal import reading
from campaigns.log.regions import log_regions
from campaigns.regions import frame_regions, glance_rows, or_nobody
from core.live.pages import live_page, render_live
from core.live.parts import Regions
from core.live.renderer import Renderer
from core.seats import seat_in

LATEST_PAGES = 5


@live_page
def overview_page(drawing: Renderer, subject: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    party, pages = snapshot.collection("party"), reading.visible_pages(snapshot.campaign, viewer)
    return frame_regions(drawing) | {
        "next": drawing.render(
            "campaigns/overview.html#next",
            alone=len(snapshot.members) == 1,
            own=bool(queries.own_characters(snapshot, viewer)),
            claimable=any(character.unclaimed and viewer.knows(character) for character in party),
            fight=not snapshot.game.tracker or queries.current_encounter(snapshot, viewer) is not None,
        ),
        "party": or_nobody(drawing, glance_rows(drawing, party)),
        "encounters": drawing.render(
            "campaigns/overview.html#encounters", encounters=tuple(queries.summaries(snapshot, viewer))
        ),
        "pages": drawing.render(
            "campaigns/journal/index.html#pages", pages=tuple(reading.page_summaries(pages, viewer, LATEST_PAGES))
        ),
        "stash": drawing.render("campaigns/overview.html#stash", stash=snapshot.stash),
        **log_regions(drawing),
    }


def overview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    if seat.campaign.vault_of_id:
        # A page whose subject has gone comes here, and a vault has only its characters to show.
        return redirect("characters", campaign_id)
    return render_live(request, seat, overview_page, "campaigns/overview.html", tab="overview")
