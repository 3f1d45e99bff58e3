"""The regions of the table page and the shared screen."""

from functools import cache, partial
from typing import Any

from campaigns import shown
from campaigns.live.messages import Regions, Rows
from campaigns.live.pages import frame_regions, glance_rows, live_page, live_page_for_all, or_nobody
from campaigns.live.parts import Drawing, html
from campaigns.logbook.regions import log_regions, log_rows, undo_button
from combat.queries import card_table
from rules.shown.encounters import Sight
from rules.tracker.state import Combatant


def _order(drawing: Drawing, sight: Sight) -> Rows:
    def views(combatant: Combatant) -> dict[str, Any]:
        row, character = sight.row(combatant), sight.play[combatant.character]
        # A row changes with every turn, and these two seldom do.
        own = {"glance": row.character}
        looks = character.id, character.name, character.npc, character.portrait
        avatar = drawing.shared("campaigns/glances.html#avatar", looks, own.copy)
        health = character.fingerprint, drawing.viewer.reads(character)
        vitals = drawing.shared("campaigns/glances.html#vitals", health, own.copy)
        return {"row": row, "encounter": sight.fight.id, "avatar": html(avatar), "vitals": html(vitals)}

    # Worked out once for all who see the same combatants.
    seen = ("rows", sight.fight.id, *sight.names)
    reads = drawing.snapshot.once(seen, lambda: [sight.row_reads(combatant) for combatant in sight.visible])
    rows = {}
    for combatant, common in zip(sight.visible, reads, strict=True):
        key = common, sight.row_audience(combatant)
        rows[combatant.character] = drawing.shared("combat/roster.html#row", key, partial(views, combatant))
    return or_nobody(drawing, rows)


def _headings(drawing: Drawing, sight: Sight) -> Regions:
    @cache
    def views() -> dict[str, Any]:
        return {"fight": sight.view([sight.row(sight.current)] if sight.current else [])}

    fight, progress = sight.fight, sight.progress()
    regions: Regions = {
        "strip": drawing.shared("combat/strip.html#strip", progress, views),
        "title": drawing.shared("combat/panel.html#title", progress, views),
        "roster": drawing.part("combat/roster.html#heading", encounter=fight.id, phase=fight.phase),
    }
    if drawing.viewer.gm:
        regions["steps"] = drawing.shared("combat/strip.html#steps", (progress, sight.opposed, sight.decided), views)
    return regions


def _panel(drawing: Drawing, sight: Sight) -> Rows:
    snapshot, viewer, fight = drawing.snapshot, drawing.viewer, sight.fight
    party = snapshot.shelf("party") if fight.phase == "preparation" else []
    absent = tuple((each.id, each.name) for each in party if viewer.controls(each) and each.id not in sight.names)

    @cache
    def views() -> dict[str, Any]:
        if not fight.running:
            view = sight.view(map(sight.row, sight.visible))
        elif viewer.gm:
            view = sight.view([])
        else:
            view = sight.view(map(sight.row, sight.own)).own_part()
        return {"fight": view, "panel": sight.tracker.panel(sight.play), "absent": absent}

    return {
        "now": drawing.private("combat/panel.html#now", (sight.panel_reads(), absent), views),
        "plans": drawing.private("combat/panel.html#plans", sight.plans_reads(), views),
    }


def _fight_regions(drawing: Drawing, key: str) -> Regions:
    sight = shown.sight(drawing.snapshot, key, drawing.viewer)
    return {**_headings(drawing, sight), "order": _order(drawing, sight), "panel": _panel(drawing, sight)}


def _card_regions(drawing: Drawing) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    states = snapshot.at_the_cards(viewer)
    reads = states.cards and states.cards.fingerprint, b"".join(each.fingerprint for each in states.characters.values())

    @cache
    def views() -> dict[str, Any]:
        return {"table": card_table(snapshot, viewer), "holds": bool(shown.own_characters(snapshot, viewer))}

    names = ["strip", "roster", "title", "panel", *(["steps"] if viewer.gm else [])]
    return {name: drawing.private(f"games/{snapshot.game.id}/table.html#{name}", reads, views) for name in names}


def _idle_regions(drawing: Drawing) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    regions: Regions = {
        "strip": drawing.part("combat/strip.html#strip"),
        "title": drawing.part("combat/panel.html#title"),
        "roster": drawing.part("combat/roster.html#party"),
        "order": or_nobody(drawing, glance_rows(drawing, snapshot.shelf("party"))),
        "panel": drawing.part("combat/panel.html#idle", encounters=tuple(shown.summaries(snapshot, viewer))),
    }
    if viewer.gm:
        regions["steps"] = b""
    return regions


def _play_regions(drawing: Drawing, encounter: str) -> Regions:
    if key := encounter or shown.current_encounter(drawing.snapshot, drawing.viewer):
        return _fight_regions(drawing, key)
    return _card_regions(drawing) if drawing.snapshot.game.card_table else _idle_regions(drawing)


@live_page
def table_page(drawing: Drawing, encounter: str) -> Regions:
    """Without a subject, it follows whichever encounter is current."""
    viewer = drawing.viewer
    own = [] if viewer.gm else shown.own_characters(drawing.snapshot, viewer)
    regions = {
        **frame_regions(drawing, at_table=True),
        **_play_regions(drawing, encounter),
        "own": glance_rows(drawing, own, "combat/table.html#own"),
        "sheetlink": drawing.part("combat/table.html#sheetlink", own=own[0].id if own else None),
        **log_regions(drawing),
    }
    if viewer.gm:
        regions["undo"] = undo_button(drawing)
    return regions


@live_page_for_all
def screen_page(drawing: Drawing, subject: str) -> Regions:
    play = {name: region for name, region in _play_regions(drawing, "").items() if name not in ("title", "panel")}
    return {**frame_regions(drawing, at_table=True), **play, "log": log_rows(drawing)}
