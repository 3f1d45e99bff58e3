"""This is a campaign's front page. It shows where the story stands, and what to do next."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import queries
from campaigns.covers import cover_of
from campaigns.journal import reading
from campaigns.journal.plain_text import plain_text
from campaigns.log.regions import log_regions
from campaigns.models import Page
from campaigns.regions import FACE_CARD, frame_regions, summary_rows
from core.live.pages import live_page, render_live
from core.live.parts import EMPTY, Part, Regions
from core.live.renderer import Renderer, Views
from core.seats import seat_in

LATEST_PAGES = 5


def _cover(renderer: Renderer) -> Part:
    snapshot = renderer.snapshot
    cover = cover_of(snapshot, renderer.viewer)
    return renderer.render("campaigns/overview.html#cover", cover=cover, name=snapshot.campaign.name)


def _running_fight(renderer: Renderer) -> queries.EncounterSummary | None:
    """Returns the encounter that the viewer's table shows, if its fight has begun."""
    current_id = queries.current_encounter_id(renderer.snapshot, renderer.viewer)
    for summary in queries.encounter_summaries(renderer.snapshot, renderer.viewer):
        if summary.id == current_id and summary.running:
            return summary
    return None


def _next_step(renderer: Renderer) -> Part:
    """Returns a hint on what to do next: to invite players, to make a character or to go to the table."""
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    party = snapshot.collection("party")
    return renderer.render(
        "campaigns/overview.html#next",
        alone=len(snapshot.members) == 1,
        own=bool(queries.own_characters(snapshot, viewer)),
        claimable=any(character.unclaimed and viewer.knows(character) for character in party),
        fight=_running_fight(renderer),
    )


def _recap_views(page_id: str, title: str, body: str) -> Views:
    return {"page_id": page_id, "title": title, "text": plain_text(body)}


def _recap(renderer: Renderer) -> Part:
    """Returns the opening of the latest page about a game night, or an empty part if the viewer can read none."""
    snapshot = renderer.snapshot
    page = reading.visible_pages(snapshot.campaign, renderer.viewer).filter(kind=Page.Kind.NIGHT).first()
    if page is None:
        return EMPTY
    body = reading.body_for(page, renderer.viewer, snapshot)
    return renderer.render_from("campaigns/overview.html#recap", _recap_views, page.id, page.title, body)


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
        "cover": _cover(renderer),
        "next": _next_step(renderer),
        "party": summary_rows(renderer, snapshot.collection("party"), FACE_CARD),
        "recap": _recap(renderer),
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
