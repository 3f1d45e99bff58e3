"""The regions that every page of a campaign has."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from pydantic_core import to_json

from campaigns import queries
from campaigns.journal import reading
from campaigns.log import conversation
from core.live.messages import Part, Regions, Rows
from core.live.pages import live_page, render_live
from core.live.parts import Renderer
from core.seats import Seat
from core.storage.snapshot import Snapshot
from rules.characters import Character
from rules.core.figures import Chance
from rules.core.text import Text
from rules.core.time.clock import show_clock
from rules.views.characters import glance, glance_audience, glance_reads


@live_page
def frame_page(drawing: Renderer, subject: str) -> Regions:
    return frame_regions(drawing)


def render_framed(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    """For a page whose content stands still, though a call or a handout must reach it."""
    return render_live(request, seat, frame_page, template, **context)


def glance_rows(
    drawing: Renderer, characters: list[Character], template: str = "campaigns/glances.html#glance"
) -> Rows:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    known = [character for character in characters if viewer.knows(character)]
    names = queries.timing_names(snapshot, known, viewer)

    def views(character: Character) -> dict[str, Any]:
        return {"glance": glance(snapshot.game, character, snapshot.ruleset, viewer, names)}

    rows = {}
    for character in known:
        reads = glance_reads(character, names), glance_audience(character, viewer)
        rows[character.id] = drawing.shared(template, reads, partial(views, character))
    return rows


def or_nobody(drawing: Renderer, rows: Rows) -> Rows:
    return rows or {"nobody": drawing.part("campaigns/glances.html#nobody")}


def _handout(drawing: Renderer) -> Part:
    snapshot = drawing.snapshot
    found = snapshot.once(("handout", drawing.viewer.language), lambda: reading.handout(snapshot))
    if found is None:
        return b""
    page, text = found
    shown_at = snapshot.campaign.handout_at
    return drawing.part("campaigns/journal/page.html#handout", title=page.title, html=text, shown_at=shown_at)


def _worsening(snapshot: Snapshot) -> list[tuple[Character, Text]]:
    party = (
        (character, snapshot.game.health(character, snapshot.ruleset)) for character in snapshot.collection("party")
    )
    return [(character, health.name) for character, health in party if health.urgent]


def _chances(snapshot: Snapshot) -> list[tuple[Character, Chance]]:
    return [
        (character, chance) for character in snapshot.collection("party") if (chance := snapshot.game.chance(character))
    ]


def _call(drawing: Renderer, at_table: bool) -> Part:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    worsening = snapshot.once("worsening", lambda: _worsening(snapshot))
    chances = snapshot.once("chances", lambda: _chances(snapshot))
    return drawing.part(
        "campaigns/calls.html",
        calls=tuple(queries.calls(snapshot, viewer)),
        checks=queries.awaited_checks(snapshot, viewer),
        urgent=tuple((each.id, each.name, state) for each, state in worsening if viewer.knows(each)),
        at_table=at_table,
        chances=tuple((each.id, each.name, chance) for each, chance in chances if viewer.controls(each)),
    )


def frame_regions(drawing: Renderer, at_table: bool = False) -> Regions:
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
