"""What the stage adds to the table page: the scene, the GM's list of scenes, and the notes."""

from campaigns import queries
from campaigns.journal import reading
from campaigns.log import conversation
from core.live.parts import EMPTY, Part, Regions
from core.live.renderer import Renderer, reused
from table.stage import cues
from table.stage.queries import stage_of, stage_view
from table.travel.queries import chart_in

LATEST_PAGES = 8
NO_SCENE: Regions = {"scene": EMPTY, "figure": EMPTY}


@reused
def _scene(renderer: Renderer) -> Part:
    stage = stage_view(renderer.snapshot, renderer.viewer)
    return renderer.render("table/stage/scene.html#scene", scene=stage.scene)


@reused
def _figure(renderer: Renderer) -> Part:
    return renderer.render(
        "table/stage/scene.html#figure", picture=conversation.last_speaker_picture(renderer.snapshot, renderer.viewer)
    )


def scene_regions(renderer: Renderer) -> Regions:
    """Returns the scene that is shown, and the portrait of whoever spoke last in it."""
    if stage_of(renderer.snapshot, renderer.viewer).scene is None:
        return NO_SCENE
    # Someone who has only just come to a group has not heard its earlier lines.
    listener = renderer if renderer.viewer.group else renderer.for_anyone
    return {"scene": _scene(renderer.for_anyone), "figure": _figure(listener)}


@reused
def _listed_maps(renderer: Renderer) -> list[tuple[str, str]]:
    """Returns the id and the name of each map. Maps are large, so they are read again only when one has changed."""
    return [(board.id, board.name) for board in renderer.snapshot.collection("maps")]


@reused
def scene_list(renderer: Renderer, open_map_id: str | None) -> Part:
    """Returns the GM's list of scenes, maps and encounters. Those that wait on a map are listed when it is open."""
    snapshot = renderer.snapshot
    stage = stage_of(snapshot, renderer.viewer)
    maps = _listed_maps(renderer)
    map_ids = {map_id for map_id, _ in maps}
    encounters = []
    waiting = []
    for encounter in queries.encounter_summaries(snapshot, renderer.viewer):
        if not encounter.secret or encounter.map not in map_ids:
            encounters.append(encounter)
        elif encounter.map == open_map_id:
            waiting.append(encounter)
    return renderer.render(
        "table/stage/scenes.html",
        scenes=[(scene.id, scene.title) for scene in snapshot.collection("scenes")],
        shown=stage.scene.id if stage.scene else None,
        route=stage.route,
        has_chart=bool(chart_in(snapshot).places),
        maps=maps,
        shown_map=stage.map,
        open_map=open_map_id,
        waiting=waiting,
        encounters=encounters,
        fights=snapshot.game.tracker is not None,
    )


@reused
def notes(renderer: Renderer, on_stage: bool) -> Part:
    """Returns the journal page that the reader has opened beside the table.

    If they have opened none, then beside the stage the GM gets the scene's own notes, and anyone else the latest pages.
    """
    snapshot = renderer.snapshot
    viewer = renderer.viewer
    scene = stage_of(snapshot, renderer.viewer).scene
    page_id = renderer.options.notes
    if page_id is None and scene and on_stage and viewer.gm:
        page_id = scene.notes

    pages = reading.visible_pages(snapshot.campaign, viewer)
    page = pages.filter(id=page_id).first() if page_id else None
    if page:
        return renderer.render(
            "table/stage/notes.html#page",
            page=reading.page_summary(page, viewer),
            html=cues.live_html(snapshot, viewer, page),
            editable=reading.may_edit(page, viewer),
        )
    if on_stage:
        return renderer.render(
            "table/stage/notes.html#latest", pages=reading.page_summaries(pages, viewer, LATEST_PAGES)
        )
    return EMPTY
