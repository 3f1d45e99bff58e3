"""The table page, the shared screen, and the GM's dialogs."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns import shown
from campaigns.live.log_regions import log_regions
from campaigns.live.pages import Regions, frame_regions, live_page, render_live
from campaigns.live.pieces import piece
from campaigns.logbook import log
from campaigns.membership.seats import Seat, seat_at, seat_in
from campaigns.storage.snapshot import Snapshot
from combat.queries import card_table, panel
from rules.characters import Viewer
from rules.errors import MissingError
from rules.shown.encounters import CombatantView, EncounterView


def _undo(snapshot: Snapshot, viewer: Viewer) -> log.NextUndo | None:
    return log.next_undo(snapshot, viewer.language) if viewer.gm else None


def _roster(snapshot: Snapshot, viewer: Viewer, fight: EncounterView, shared: dict[str, Any]) -> SafeString:
    def drawn(row: CombatantView) -> SafeString:
        # Viewers who stand alike are given the very same row.
        draw = partial(piece, "combat/roster.html#row", row=row, encounter=fight.id, gm=viewer.gm)
        return snapshot.once(("row", id(row), viewer.language), draw)

    heading = piece("combat/roster.html#heading", fight={"id": fight.id, "phase": fight.phase}, **shared)
    rows = SafeString("".join(map(drawn, fight.combatants)))
    return format_html("{}<ol>{}</ol>", heading, rows or piece("combat/roster.html#nobody"))


def _fight_regions(snapshot: Snapshot, viewer: Viewer, key: str, shared: dict[str, Any]) -> Regions:
    fight = shown.encounter_view(snapshot, key, viewer)
    brief = fight.in_brief()
    party = snapshot.shelf("party") if fight.phase == "preparation" else []
    absent = [(each.id, each.name) for each in party if viewer.controls(each) and each.id not in fight.order]
    return {
        "strip": piece("combat/strip.html", fight=brief, undo=_undo(snapshot, viewer), **shared),
        "roster": _roster(snapshot, viewer, fight, shared),
        "title": piece("combat/panel.html#title", fight=brief, **shared),
        "panel": piece(
            "combat/panel.html#fight",
            fight=brief if viewer.gm else fight.own_part(),
            panel=panel(snapshot, key, viewer),
            absent=absent,
            **shared,
        ),
    }


def _card_regions(snapshot: Snapshot, viewer: Viewer, shared: dict[str, Any]) -> Regions:
    views = {"table": card_table(snapshot, viewer), "holds": bool(shown.own_characters(snapshot, viewer)), **shared}
    template = f"games/{snapshot.game.id}/table.html"
    regions = {name: piece(f"{template}#{name}", **views) for name in ("roster", "title", "panel")}
    return {"strip": piece(f"{template}#strip", undo=_undo(snapshot, viewer), **views), **regions}


def _other_regions(snapshot: Snapshot, viewer: Viewer, shared: dict[str, Any]) -> Regions:
    if snapshot.game.card_table:
        return _card_regions(snapshot, viewer, shared)
    party, prepared = shown.shelf_glances(snapshot, "party", viewer), shown.summaries(snapshot, viewer)
    return {
        "strip": piece("combat/strip.html", fight=None, undo=_undo(snapshot, viewer), **shared),
        "roster": piece("combat/roster.html#party", glances=party, **shared),
        "title": piece("combat/panel.html#title", fight=None, **shared),
        "panel": piece("combat/panel.html#idle", encounters=prepared, **shared),
    }


@live_page
def table_page(snapshot: Snapshot, viewer: Viewer, encounter: str) -> Regions:
    """Without a subject, it follows whichever encounter is current."""
    shared = {"campaign": snapshot.campaign.id, "system": snapshot.game.id, "gm": viewer.gm, "plays": viewer.plays}
    key = encounter or shown.current_encounter(snapshot, viewer)
    own = shown.glances(snapshot, [] if viewer.gm else shown.own_characters(snapshot, viewer), viewer)
    return {
        **frame_regions(snapshot, viewer, at_table=True),
        **(_fight_regions(snapshot, viewer, key, shared) if key else _other_regions(snapshot, viewer, shared)),
        "own": piece("combat/table.html#own", glances=own, **shared),
        "sheetlink": piece("combat/table.html#sheetlink", own=own[0].id if own else None, **shared),
        **log_regions(snapshot, viewer),
    }


@live_page
def screen_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    """Whoever opens the shared screen, even the GM, it is drawn for nobody in particular."""
    regions = table_page(snapshot, Viewer(language=viewer.language), "")
    return {name: regions[name] for name in ("clock", "call", "handout", "strip", "roster", "log")}


def table(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), table_page, "combat/table.html", tab="table")


def encounter(request: HttpRequest, key: str) -> HttpResponse:
    return render_live(request, seat_at(request, key, "encounter"), table_page, "combat/table.html", key, tab="table")


def screen(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render_live(request, seat_in(request, campaign_id), screen_page, "combat/screen.html")


def new_encounter(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    earlier = [
        each for shelf in ("closed", "encounters") for each in shown.summaries(seat.snapshot, seat.viewer, shelf)
    ]
    return render(request, "combat/dialogs.html#new", {"campaign": campaign_id, "earlier": earlier[::-1]})


def _gm_context(request: HttpRequest, key: str) -> tuple[Seat, dict[str, Any]]:
    seat = seat_at(request, key, "encounter")
    fight = shown.encounter_view(seat.snapshot, key, seat.viewer)
    return seat.as_gm(), {"fight": fight, "campaign": seat.campaign.id, "system": seat.campaign.system, "gm": True}


def scene_dialog(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "combat/dialogs.html#scene", _gm_context(request, key)[1])


def add_dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat, context = _gm_context(request, key)
    everyone = (*seat.snapshot.shelf("party"), *seat.snapshot.shelf("npcs"))
    context["absent"] = [each for each in everyone if each.id not in context["fight"].order]
    game, ruleset = seat.campaign.game, seat.snapshot.ruleset
    samples = {key: game.character_type(id=key, name=key, sheet=foe.sheet) for key, foe in ruleset.foes.items()}
    context |= {"foes": ruleset.foes, "gauges": {key: game.gauges(each, ruleset) for key, each in samples.items()}}
    return render(request, "combat/dialogs.html#add", context)


def combatant_dialog(request: HttpRequest, key: str, character: str) -> HttpResponse:
    seat, context = _gm_context(request, key)
    row = next((each for each in context["fight"].combatants if each.character.id == character), None)
    if row is None:
        raise MissingError
    return render(
        request,
        "combat/dialogs.html#combatant",
        context | {"row": row, "panel": panel(seat.snapshot, key, seat.viewer, character)},
    )
