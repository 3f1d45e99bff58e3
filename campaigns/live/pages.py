"""A live page is a function from a drawing to its regions. The first load and the stream both call it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from pydantic_core import to_json

from campaigns import shown
from campaigns.journal import reading
from campaigns.live.messages import Part, Regions, Rows
from campaigns.live.parts import Drawing, html
from campaigns.logbook import conversation
from campaigns.membership.seats import Seat
from campaigns.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.clock import show_clock
from rules.figures import Chance
from rules.shown.characters import glance, glance_audience, glance_reads
from rules.text import Text

LivePage = Callable[[Drawing, str], Regions]
"""The last argument is the page's subject: a character's id, say, or nothing."""

PAGES: dict[str, LivePage] = {}
FOR_ALL: set[str] = set()


def live_page(regions: LivePage) -> LivePage:
    PAGES[regions.__name__] = regions
    return regions


def live_page_for_all(regions: LivePage) -> LivePage:
    """Whoever opens it, even the GM, it is drawn for nobody in particular."""
    FOR_ALL.add(regions.__name__)
    return live_page(regions)


def render_live(
    request: HttpRequest, seat: Seat, page: LivePage, template: str, subject: str = "", /, **context: Any
) -> HttpResponse:
    viewer = Viewer(language=seat.viewer.language) if page.__name__ in FOR_ALL else seat.viewer
    query = {"of": subject, "as": seat.role, "patched": ""}
    live = {
        "regions": {name: html(region) for name, region in page(Drawing(seat.snapshot, viewer), subject).items()},
        "stream": reverse("stream", args=[seat.campaign.id, page.__name__], query=query),
    }
    return render(request, template, {"seat": seat, "campaign": seat.campaign, **live, **context})


@live_page
def frame_page(drawing: Drawing, subject: str) -> Regions:
    return frame_regions(drawing)


def render_framed(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    """For a page whose content stands still, though a call or a handout must reach it."""
    return render_live(request, seat, frame_page, template, **context)


def glance_rows(drawing: Drawing, characters: list[Character], template: str = "campaigns/glances.html#glance") -> Rows:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    known = [character for character in characters if viewer.knows(character)]
    names = shown.timing_names(snapshot, known, viewer)

    def views(character: Character) -> dict[str, Any]:
        return {"glance": glance(snapshot.game, character, snapshot.ruleset, viewer, names)}

    rows = {}
    for character in known:
        reads = glance_reads(character, names), glance_audience(character, viewer)
        rows[character.id] = drawing.shared(template, reads, partial(views, character))
    return rows


def or_nobody(drawing: Drawing, rows: Rows) -> Rows:
    return rows or {"nobody": drawing.part("campaigns/glances.html#nobody")}


def _handout(drawing: Drawing) -> Part:
    snapshot = drawing.snapshot
    found = snapshot.once(("handout", drawing.viewer.language), lambda: reading.handout(snapshot))
    if found is None:
        return b""
    page, text = found
    shown_at = snapshot.campaign.handout_at
    return drawing.part("campaigns/journal/page.html#handout", title=page.title, html=text, shown_at=shown_at)


def _worsening(snapshot: Snapshot) -> list[tuple[Character, Text]]:
    party = ((character, snapshot.game.health(character, snapshot.ruleset)) for character in snapshot.shelf("party"))
    return [(character, health.name) for character, health in party if health.urgent]


def _chances(snapshot: Snapshot) -> list[tuple[Character, Chance]]:
    return [(character, chance) for character in snapshot.shelf("party") if (chance := snapshot.game.chance(character))]


def _call(drawing: Drawing, at_table: bool) -> Part:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    worsening = snapshot.once("worsening", lambda: _worsening(snapshot))
    chances = snapshot.once("chances", lambda: _chances(snapshot))
    return drawing.part(
        "campaigns/calls.html",
        calls=tuple(shown.calls(snapshot, viewer)),
        checks=shown.awaited_checks(snapshot, viewer),
        urgent=tuple((each.id, each.name, state) for each, state in worsening if viewer.knows(each)),
        at_table=at_table,
        chances=tuple((each.id, each.name, chance) for each, chance in chances if viewer.controls(each)),
    )


def frame_regions(drawing: Drawing, at_table: bool = False) -> Regions:
    """What every page of a campaign has: the clock, any handout, what is new, and what the viewer is awaited for."""
    snapshot, viewer = drawing.snapshot, drawing.viewer
    return {
        "clock": drawing.shared(
            "campaigns/frame.html#clock",
            snapshot.clock.fingerprint,
            lambda: {"clock": show_clock(snapshot.clock, snapshot.ruleset.daylight)},
        ),
        "handout": _handout(drawing),
        "call": _call(drawing, at_table),
        "news": to_json(conversation.news(snapshot, viewer)) if viewer.id else b"",
    }
