"""This is a campaign's front page. It shows the party, the encounters, the latest pages, the stash and the log."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import queries
from campaigns.journal import reading
from campaigns.log.regions import log_regions
from campaigns.regions import frame_regions, rows_or_placeholder, summary_rows
from core.live.pages import live_page, render_live
from core.live.parts import Part, Regions
from core.live.renderer import Renderer
from core.seats import seat_in

LATEST_PAGES = 5


def _next_steps(renderer: Renderer) -> Part:
    """Returns a hint on what to do next: to invite players, to make a character or to go to the table."""
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    party = snapshot.collection("party")
    needs_fight = snapshot.game.tracker is not None and queries.current_encounter_id(snapshot, viewer) is None
    return renderer.render(
        "campaigns/overview.html#next",
        alone=len(snapshot.members) == 1,
        own=bool(queries.own_characters(snapshot, viewer)),
        claimable=any(character.unclaimed and viewer.knows(character) for character in party),
        fight=not needs_fight,
    )


def _encounters(renderer: Renderer) -> Part:
    summaries = queries.encounter_summaries(renderer.snapshot, renderer.viewer)
    return renderer.render("campaigns/overview.html#encounters", encounters=tuple(summaries))


def _latest_pages(renderer: Renderer) -> Part:
    pages = reading.visible_pages(renderer.snapshot.campaign, renderer.viewer)
    summaries = reading.page_summaries(pages, renderer.viewer, LATEST_PAGES)
    return renderer.render("campaigns/journal/index.html#pages", pages=tuple(summaries))


@live_page
def overview_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the regions of the front page."""
    snapshot = renderer.snapshot
    return {
        **frame_regions(renderer),
        "next": _next_steps(renderer),
        "party": rows_or_placeholder(renderer, summary_rows(renderer, snapshot.collection("party"))),
        "encounters": _encounters(renderer),
        "pages": _latest_pages(renderer),
        "stash": renderer.render("campaigns/overview.html#stash", stash=snapshot.stash),
        **log_regions(renderer),
    }


def overview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    if seat.campaign.vault_of_id:
        # A page whose subject has gone comes here, and a vault has only its characters to show.
        return redirect("characters", campaign_id)
    return render_live(request, seat, overview_page, "campaigns/overview.html", tab="overview")
