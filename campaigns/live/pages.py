"""A live page is a function from a snapshot and a viewer to its regions. The first load and the stream both call it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString

from campaigns import log, queries
from campaigns.live.pieces import piece
from campaigns.seats import Seat
from campaigns.snapshot import Snapshot
from rules.characters import Viewer
from rules.text import Text

Regions = dict[str, SafeString]
LivePage = Callable[[Snapshot, Viewer, str], Regions]
"""The last argument is the page's subject: a character's id, say, or nothing."""

PAGES: dict[str, LivePage] = {}


def live_page(regions: LivePage) -> LivePage:
    PAGES[regions.__name__] = regions
    return regions


def render_live(
    request: HttpRequest, seat: Seat, page: LivePage, template: str, subject: str = "", **context: Any
) -> HttpResponse:
    live = {
        "regions": page(seat.snapshot, seat.viewer, subject),
        "stream": reverse("stream", args=[seat.campaign.id, page.__name__], query={"of": subject, "as": seat.role}),
    }
    return render(request, template, {"seat": seat, "campaign": seat.campaign, **live, **context})


def urgent(snapshot: Snapshot, viewer: Viewer) -> list[tuple[str, str, Text]]:
    party = ((each, snapshot.game.health(each, snapshot.ruleset)) for each in snapshot.shelf("party"))
    return [(each.id, each.name, health.name) for each, health in party if health.urgent and viewer.knows(each)]


def frame_regions(snapshot: Snapshot, viewer: Viewer, at_table: bool = False) -> Regions:
    """What every page of a campaign has: the clock, and whatever the viewer is being waited for."""
    clock, campaign = snapshot.clock, snapshot.campaign
    return {
        "clock": piece("campaigns/frame.html#clock", day=clock.day, time=clock.time),
        "call": piece(
            "campaigns/frame.html#call",
            campaign=campaign.id,
            prompt_template=f"games/{campaign.system}/prompt.html",
            calls=queries.calls(snapshot, viewer),
            prompts=queries.prompts(snapshot, viewer),
            urgent=urgent(snapshot, viewer),
            gm=viewer.gm,
            at_table=at_table,
        ),
    }


def entry_piece(snapshot: Snapshot, entry: log.EntryView) -> SafeString:
    return piece("campaigns/log.html#entry", entry=entry, campaign=snapshot.campaign.id, system=snapshot.game.id)


def log_region(snapshot: Snapshot, viewer: Viewer) -> SafeString:
    return SafeString("".join(entry_piece(snapshot, entry) for entry in log.recent(snapshot, viewer)))
