"""A live page is a function from a snapshot and a viewer to its regions. The first load and the stream both call it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString

from campaigns import shown
from campaigns.journal import reading
from campaigns.live.pieces import piece
from campaigns.membership.seats import Seat
from campaigns.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.clock import show_clock
from rules.text import Text

Regions = dict[str, SafeString]
LivePage = Callable[[Snapshot, Viewer, str], Regions]
"""The last argument is the page's subject: a character's id, say, or nothing."""

PAGES: dict[str, LivePage] = {}


def live_page(regions: LivePage) -> LivePage:
    PAGES[regions.__name__] = regions
    return regions


def render_live(
    request: HttpRequest, seat: Seat, page: LivePage, template: str, subject: str = "", /, **context: Any
) -> HttpResponse:
    live = {
        "regions": page(seat.snapshot, seat.viewer, subject),
        "stream": reverse("stream", args=[seat.campaign.id, page.__name__], query={"of": subject, "as": seat.role}),
    }
    return render(request, template, {"seat": seat, "campaign": seat.campaign, **live, **context})


@live_page
def frame_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    return frame_regions(snapshot, viewer)


def render_framed(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    """For a page whose content stands still, though a call or a handout must reach it."""
    return render_live(request, seat, frame_page, template, **context)


def _handout(snapshot: Snapshot, viewer: Viewer) -> SafeString:
    shown, campaign = snapshot.once(("handout", viewer.language), lambda: reading.handout(snapshot)), snapshot.campaign
    if shown is None:
        return SafeString()
    views = {"title": shown[0].title, "html": shown[1], "shown_at": campaign.handout_at}
    return piece("campaigns/journal/page.html#handout", campaign=campaign.id, gm=viewer.gm, **views)


def urgent(snapshot: Snapshot, viewer: Viewer) -> list[tuple[str, str, Text]]:
    party = ((each, snapshot.game.health(each, snapshot.ruleset)) for each in snapshot.shelf("party"))
    return [(each.id, each.name, health.name) for each, health in party if health.urgent and viewer.knows(each)]


def frame_regions(snapshot: Snapshot, viewer: Viewer, at_table: bool = False) -> Regions:
    """What every page of a campaign has: the clock, any handout, and whatever the viewer is being waited for."""
    clock, campaign = show_clock(snapshot.clock, snapshot.ruleset.daylight), snapshot.campaign
    return {
        "clock": piece("campaigns/frame.html#clock", clock=clock, campaign=campaign.id, gm=viewer.gm),
        "handout": _handout(snapshot, viewer),
        "call": piece(
            "campaigns/frame.html#call",
            campaign=campaign.id,
            prompt_template=f"games/{campaign.system}/prompt.html",
            calls=shown.calls(snapshot, viewer),
            prompts=shown.prompts(snapshot, viewer),
            urgent=urgent(snapshot, viewer),
            gm=viewer.gm,
            at_table=at_table,
        ),
    }
