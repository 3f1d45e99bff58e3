"""The regions of the table page and the shared screen."""

from campaigns import queries
from campaigns.log.regions import log_regions, log_rows, undo_button
from campaigns.regions import frame_regions, rows_or_placeholder, summary_rows
from combat.board.queries import visible_map
from combat.board.regions import NO_BOARD, board_regions
from combat.board.steps import map_step, map_strip
from combat.regions import card_regions, encounter_regions
from core.live.pages import live_page, live_page_for_all
from core.live.parts import EMPTY, Part, Regions, text_part
from core.live.renderer import Renderer, reused
from core.storage.snapshot import Snapshot
from rules.board.state import Board
from rules.characters import Viewer
from rules.core.stage.state import Scene
from rules.tracker.state import Encounter
from table.focus import Focus, focus_of
from table.sound.regions import sound_menu
from table.stage.queries import stage_of
from table.stage.regions import NO_SCENE, notes, scene_list, scene_regions
from table.travel.queries import caravan_in
from table.travel.regions import NO_ROUTE, route_regions

NOT_ON_THE_SHARED_SCREEN = ("title", "panel", "ways", "turn")


@reused
def _own_rolls(renderer: Renderer) -> Regions:
    """Returns the pane in which a player finds their characters' rolls. The GM has the journal there."""
    snapshot = renderer.snapshot
    palettes = []
    if not renderer.viewer.gm:
        for character in queries.own_characters(snapshot, renderer.viewer):
            palettes.append(
                (character, snapshot.game.checks.palette(character, snapshot.ruleset, renderer.viewer.language))
            )
    return {
        "title": renderer.render("combat/panel.html#on_stage", own=bool(palettes)),
        "panel": renderer.render("table/stage/rolls.html", palettes=palettes),
    }


def _is_played_out(snapshot: Snapshot, scene: Scene) -> bool:
    """Returns whether the fight that a scene leads to is over."""
    if scene.leads_to is None:
        return False
    fight = snapshot.load([scene.leads_to], Encounter).get(scene.leads_to)
    return fight is not None and fight.phase in ("wrap_up", "closed")


def _what_follows(snapshot: Snapshot, viewer: Viewer, focus: Focus) -> str | None:
    """Returns what the party has met on the route, or what the scene leads to: an id, or the word `route`."""
    if focus.on_route:
        return caravan_in(snapshot).met
    scene = stage_of(snapshot, viewer).scene
    return scene.leads_to if scene else None


def _stage_steps(renderer: Renderer, focus: Focus) -> Part:
    """Returns the GM's button for the next step from a scene or the route."""
    snapshot = renderer.snapshot
    following = _what_follows(snapshot, renderer.viewer, focus)

    encounter_id = None
    encounter_name = None
    for encounter in snapshot.collection("encounters"):
        if encounter.id == following and encounter.phase == "preparation":
            encounter_id = encounter.id
            encounter_name = encounter.name

    next_scene = None
    if focus.on_route and following:
        scene = snapshot.load([following], Scene).get(following)
        if scene and not scene.archived and not _is_played_out(snapshot, scene):
            next_scene = (scene.id, scene.title)

    next_map = None
    board = snapshot.load([following], Board).get(following) if following else None
    if board and not board.archived and not focus.map_id:
        next_map = (board.id, board.name)

    leads_to_route = following == "route"
    return renderer.render(
        "table/stage/strip.html#steps",
        encounter=encounter_id,
        name=encounter_name,
        scene=next_scene,
        map=next_map,
        route=leads_to_route,
        behind=focus.behind and not focus.on_route and not leads_to_route and not next_map,
    )


def _map_regions(renderer: Renderer, map_id: str) -> Regions:
    """Returns a map's board, with its name above it, and the GM's next step if the map calls for one."""
    found = visible_map(renderer.snapshot, map_id, renderer.viewer)
    regions = board_regions(renderer, found) | {"strip": map_strip(renderer, found)}
    step = map_step(renderer, found) if renderer.viewer.gm else None
    if step is not None:
        regions["steps"] = step
    return regions


@reused
def _stage_regions(renderer: Renderer, focus: Focus) -> Regions:
    """Returns the panes round a scene, the route or a map."""
    snapshot = renderer.snapshot
    scene = stage_of(snapshot, renderer.viewer).scene
    regions: Regions = {
        "strip": renderer.render("table/stage/strip.html#strip", title=scene.title if scene else None),
        "roster": renderer.render("combat/roster.html#party"),
        "order": rows_or_placeholder(renderer, summary_rows(renderer, snapshot.collection("party"))),
    }
    if renderer.viewer.gm:
        regions["steps"] = _stage_steps(renderer, focus)

    if focus.on_route:
        return regions | route_regions(renderer.for_anyone)
    if focus.map_id:
        regions |= _map_regions(renderer, focus.map_id)
    # In a scene, the GM has their notes where the cards would be.
    shows_notes = renderer.viewer.gm and scene is not None
    if snapshot.game.card_table and not shows_notes:
        return regions | card_regions(renderer, "title", "panel")
    return regions | _own_rolls(renderer)


def _play_regions(renderer: Renderer, focus: Focus) -> Regions:
    """Returns whatever is at the centre of the page, with the panes beside it."""
    regions = NO_BOARD | NO_ROUTE
    if focus.on_stage:
        regions |= _stage_regions(renderer, focus)
    elif focus.encounter_id:
        regions |= encounter_regions(renderer, focus.encounter_id)
    else:
        regions["order"] = {}
        regions |= card_regions(renderer, "strip", "roster", "title", "panel")
        if renderer.viewer.gm:
            regions |= card_regions(renderer, "steps")

    if focus.on_route or focus.map_id:
        regions |= NO_SCENE
    else:
        regions |= scene_regions(renderer)
    regions["sound"] = sound_menu(renderer)
    regions["view"] = text_part("stage" if focus.on_stage and not focus.map_id else "play")
    return regions


@reused
def _switch(renderer: Renderer, focus: Focus) -> Part:
    """Returns the buttons that turn the page between the stage, the route and play."""
    snapshot = renderer.snapshot
    stage = stage_of(snapshot, renderer.viewer)
    return renderer.render(
        "table/stage/strip.html#switch",
        on_stage=focus.on_stage,
        playable=focus.encounter_id is not None or snapshot.game.card_table is not None,
        behind=focus.behind,
        resting=focus.resting,
        scene=stage.scene.id if stage.scene else None,
        route_is_shown=stage.route,
        shown_map=stage.map,
        on_other_map=renderer.viewer.gm and focus.map_id not in (None, stage.map),
        on_route=focus.on_route,
        has_route=caravan_in(snapshot).at is not None,
    )


@reused
def _own_characters(renderer: Renderer) -> Regions:
    """Returns the gauges of a player's own characters, and the link to their sheet."""
    own = []
    if not renderer.viewer.gm:
        own = queries.own_characters(renderer.snapshot, renderer.viewer)
    return {
        "own": summary_rows(renderer, own, "table/table.html#own"),
        "sheetlink": renderer.render("table/table.html#sheetlink", own=own[0].id if own else None),
    }


def _gm_regions(renderer: Renderer, focus: Focus) -> Regions:
    scene = stage_of(renderer.snapshot, renderer.viewer).scene
    return {
        "undo": undo_button(renderer),
        "scenes": scene_list(renderer, focus.map_id) if focus.on_stage else EMPTY,
        "scenenotes": text_part(scene.notes) if scene and scene.notes else EMPTY,
    }


@live_page
def table_page(renderer: Renderer, encounter_id: str) -> Regions:
    """Returns the regions of the table page. Without an encounter's id, it follows whatever the table is at."""
    focus = focus_of(renderer.snapshot, renderer.viewer, encounter_id, renderer.options.view)
    regions = frame_regions(renderer, at_table=True)
    regions |= _play_regions(renderer, focus)
    regions["unwished"] = text_part(focus.unwished)
    regions["switch"] = _switch(renderer.for_anyone, focus)
    regions["notes"] = notes(renderer, focus.on_stage and not focus.on_route)
    regions |= _own_characters(renderer)
    regions |= log_regions(renderer)
    if renderer.viewer.gm:
        regions |= _gm_regions(renderer, focus)
    return regions


@live_page_for_all
def screen_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the regions of the shared screen, which has nothing to press."""
    regions = frame_regions(renderer, at_table=True)
    regions |= _play_regions(renderer, focus_of(renderer.snapshot, renderer.viewer))
    for name in NOT_ON_THE_SHARED_SCREEN:
        del regions[name]
    return regions | log_rows(renderer)
