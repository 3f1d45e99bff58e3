"""The regions of the table page and the shared screen."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from campaigns import queries
from campaigns.log.regions import log_regions, log_rows, undo_button
from campaigns.regions import frame_regions, glance_rows, or_nobody
from combat.board.regions import NO_BOARD, board_regions
from combat.queries import card_table
from core.live.messages import Part, Regions, Rows
from core.live.pages import live_page, live_page_for_all
from core.live.parts import Renderer, html
from core.storage.snapshot import Snapshot
from rules.core.base import View
from rules.core.stage.state import Scene
from rules.tracker.state import Combatant, Encounter
from rules.views.characters import glance_audience
from rules.views.encounters import VisibleEncounter
from table.focus import Focus, focus_of
from table.stage.queries import stage_of
from table.stage.regions import NO_SCENE, notes, scene_list, scene_regions
from table.travel.queries import caravan_in
from table.travel.regions import NO_ROUTE, route_regions


def _order(drawing: Renderer, sight: VisibleEncounter) -> Rows:
    def views(combatant: Combatant) -> dict[str, Any]:
        row, character = sight.row(combatant), sight.play[combatant.character]
        # A row changes with every turn, and these two seldom do.
        own = {"glance": row.character}
        looks = character.id, character.name, character.npc, character.portrait, character.crop
        avatar = drawing.shared("campaigns/glances.html#avatar", looks, own.copy)
        health = character.fingerprint, glance_audience(character, drawing.viewer)
        vitals = drawing.shared("campaigns/glances.html#vitals", health, own.copy)
        pieces = {"avatar": html(avatar), "vitals": html(vitals)}
        return {"row": row, "encounter": sight.fight.id, "secret": sight.fight.secret, **pieces}

    # Worked out once for all who see the same combatants.
    seen = ("rows", sight.fight.id, *sight.names)
    reads = drawing.snapshot.once(seen, lambda: [sight.row_reads(combatant) for combatant in sight.visible])
    rows = {}
    for combatant, common in zip(sight.visible, reads, strict=True):
        key = common, sight.row_audience(combatant)
        rows[combatant.character] = drawing.shared("combat/roster.html#row", key, partial(views, combatant))
    return or_nobody(drawing, rows)


def _headings(drawing: Renderer, sight: VisibleEncounter) -> Regions:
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


def _panel(drawing: Renderer, sight: VisibleEncounter, panel: Callable[[], View]) -> Rows:
    snapshot, viewer, fight = drawing.snapshot, drawing.viewer, sight.fight
    party = snapshot.collection("party") if fight.phase == "preparation" else []
    if fight.running and fight.round == 1:
        # A fight that is started from a scene or the route is never seen in preparation.
        party = [each for each in snapshot.collection("party") if each.owner]
    absent = tuple((each.id, each.name) for each in party if viewer.controls(each) and each.id not in sight.names)

    @cache
    def views() -> dict[str, Any]:
        if not fight.running:
            view = sight.view(map(sight.row, sight.visible))
        elif viewer.gm:
            view = sight.view([])
        else:
            view = sight.view(map(sight.row, sight.own)).own_part()
        return {"fight": view, "panel": panel(), "absent": absent}

    return {
        "now": drawing.private("combat/panel.html#now", (sight.panel_reads(), absent), views),
        "plans": drawing.private("combat/panel.html#plans", sight.plans_reads(), views),
    }


def _fight_regions(drawing: Renderer, key: str) -> Regions:
    sight = queries.sight(drawing.snapshot, key, drawing.viewer)
    panel = cache(lambda: sight.tracker.panel(sight.play))
    regions: Regions = {"order": _order(drawing, sight), "panel": _panel(drawing, sight, panel)}
    return _headings(drawing, sight) | regions | board_regions(drawing, sight, panel)


def _card_regions(drawing: Renderer, *names: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    states = snapshot.at_the_cards(viewer)
    reads = states.cards and states.cards.fingerprint, b"".join(each.fingerprint for each in states.characters.values())

    @cache
    def views() -> dict[str, Any]:
        return {"table": card_table(snapshot, viewer), "holds": bool(queries.own_characters(snapshot, viewer))}

    return {name: drawing.private(f"games/{snapshot.game.id}/table.html#{name}", reads, views) for name in names}


def _own_rolls(drawing: Renderer) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    own = [] if viewer.gm else queries.own_characters(snapshot, viewer)

    def views() -> dict[str, Any]:
        return {"palettes": [(each, snapshot.game.palette(each, snapshot.ruleset, viewer.language)) for each in own]}

    return {
        "title": drawing.part("combat/panel.html#on_stage", own=bool(own)),
        "panel": drawing.shared("table/stage/rolls.html", tuple(each.fingerprint for each in own), views),
    }


def _is_played_out(snapshot: Snapshot, scene: Scene) -> bool:
    """Returns whether the fight that a scene leads to is over."""
    if scene.leads_to is None:
        return False
    fight = snapshot.load([scene.leads_to], Encounter).get(scene.leads_to)
    return fight is not None and fight.phase in ("wrap_up", "closed")


def _stage_steps(drawing: Renderer, focus: Focus) -> Part:
    snapshot, scene = drawing.snapshot, stage_of(drawing.snapshot).scene
    prepared = {each.id: each.name for each in snapshot.collection("encounters") if each.phase == "preparation"}
    following = caravan_in(snapshot).met if focus.on_route else scene and scene.leads_to
    scenes = snapshot.load([following], Scene) if focus.on_route and following else {}
    offered = [met for met in scenes.values() if not met.archived and not _is_played_out(snapshot, met)]
    return drawing.part(
        "table/stage/strip.html#steps",
        encounter=following if following in prepared else None,
        name=prepared.get(following or ""),
        scene=(offered[0].id, offered[0].title) if offered else None,
        route=following == "route",
        behind=focus.behind and not (focus.on_route or following == "route"),
    )


def _stage_regions(drawing: Renderer, focus: Focus) -> Regions:
    snapshot, scene = drawing.snapshot, stage_of(drawing.snapshot).scene
    regions: Regions = {
        "strip": drawing.part("table/stage/strip.html#strip", title=scene and scene.title),
        "roster": drawing.part("combat/roster.html#party"),
        "order": or_nobody(drawing, glance_rows(drawing, snapshot.collection("party"))),
    }
    if drawing.viewer.gm:
        regions["steps"] = _stage_steps(drawing, focus)
    if focus.on_route:
        return regions | route_regions(drawing)
    # In a scene, the GM has their notes there.
    if snapshot.game.card_table and not (drawing.viewer.gm and scene):
        return regions | snapshot.until_changed(
            ("cards", drawing.viewer), lambda: _card_regions(drawing, "title", "panel")
        )
    return regions | _own_rolls(drawing)


def _play_regions(drawing: Renderer, focus: Focus) -> Regions:
    if focus.on_stage:
        regions = _stage_regions(drawing, focus)
    elif focus.encounter:
        regions = _fight_regions(drawing, focus.encounter.id)
    else:
        steps = ["steps"] if drawing.viewer.gm else []
        regions = {"order": {}, **_card_regions(drawing, "strip", "roster", "title", "panel", *steps)}
    scenery = NO_SCENE if focus.on_route else scene_regions(drawing)
    return NO_BOARD | NO_ROUTE | regions | scenery | {"view": b"stage" if focus.on_stage else b"play"}


def _switch(drawing: Renderer, focus: Focus) -> Part:
    scene = stage_of(drawing.snapshot).scene
    return drawing.part(
        "table/stage/strip.html#switch",
        on_stage=focus.on_stage,
        playable=focus.encounter is not None or drawing.snapshot.game.card_table is not None,
        behind=focus.behind,
        resting=focus.resting,
        scene=scene and scene.id,
        route_is_shown=stage_of(drawing.snapshot).route,
        on_route=focus.on_route,
        has_route=caravan_in(drawing.snapshot).at is not None,
    )


@live_page
def table_page(drawing: Renderer, encounter: str) -> Regions:
    """Without a subject, it follows whatever the table is at."""
    snapshot, viewer = drawing.snapshot, drawing.viewer
    focus = focus_of(snapshot, viewer, encounter, drawing.options.view)
    own = [] if viewer.gm else queries.own_characters(snapshot, viewer)
    regions = {
        **frame_regions(drawing, at_table=True),
        **_play_regions(drawing, focus),
        "unwished": focus.unwished.encode(),
        "switch": _switch(drawing, focus),
        "notes": notes(drawing, focus.on_stage and not focus.on_route),
        "own": glance_rows(drawing, own, "table/table.html#own"),
        "sheetlink": drawing.part("table/table.html#sheetlink", own=own[0].id if own else None),
        **log_regions(drawing),
    }
    if viewer.gm:
        scene = stage_of(snapshot).scene
        regions["undo"] = undo_button(drawing)
        regions["scenes"] = scene_list(drawing) if focus.on_stage else b""
        regions["scenenotes"] = ((scene and scene.notes) or "").encode()
    return regions


@live_page_for_all
def screen_page(drawing: Renderer, subject: str) -> Regions:
    play = _play_regions(drawing, focus_of(drawing.snapshot, drawing.viewer))
    play = {name: region for name, region in play.items() if name not in ("title", "panel", "turn")}
    return {**frame_regions(drawing, at_table=True), **play, **log_rows(drawing)}
