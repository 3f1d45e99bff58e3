"""What the stage adds to the table page: the scene, the GM's list of scenes, and the notes."""

from campaigns import queries
from campaigns.journal import reading
from campaigns.log import conversation
from core.live.messages import Part, Regions
from core.live.parts import Renderer
from table.stage import cues
from table.stage.queries import stage_of, stage_view

LATEST_PAGES = 8
NO_SCENE: Regions = {"scene": b"", "figure": b""}


def scene_regions(drawing: Renderer) -> Regions:
    snapshot = drawing.snapshot
    if stage_of(snapshot).scene is None:
        return NO_SCENE
    view = snapshot.until_changed("stage", lambda: stage_view(snapshot))
    portrait = snapshot.once("standing", lambda: conversation.standing(snapshot))
    return {
        "scene": drawing.part("table/stage/scene.html#scene", scene=view.scene),
        "figure": drawing.part("table/stage/scene.html#figure", portrait=portrait),
    }


def scene_list(drawing: Renderer) -> Part:
    snapshot = drawing.snapshot

    def draw() -> Part:
        on_stage = stage_of(snapshot).scene
        return drawing.part(
            "table/stage/scenes.html",
            scenes=tuple((each.id, each.title) for each in snapshot.collection("scenes")),
            shown=on_stage and on_stage.id,
            route=stage_of(snapshot).route,
            encounters=tuple(queries.summaries(snapshot, drawing.viewer)),
            fights=snapshot.game.tracker is not None,
        )

    return drawing.until_changed("scenes", draw)


def notes(drawing: Renderer, on_stage: bool) -> Part:
    """The page that the reader has opened; or beside the stage, the scene's own for the GM, or else a few to choose."""
    snapshot, viewer, scene = drawing.snapshot, drawing.viewer, stage_of(drawing.snapshot).scene
    key = drawing.options.notes or (scene.notes if scene and on_stage and viewer.gm else None)

    def draw() -> Part:
        pages = reading.visible(snapshot.campaign, viewer)
        page = pages.filter(id=key).first() if key else None
        if page:
            html = cues.live_html(snapshot, viewer, page)
            editable = reading.may_edit(page, viewer)
            return drawing.fresh(
                "table/stage/notes.html#page", page=reading.summary(page, viewer), html=html, editable=editable
            )
        if not on_stage:
            return b""
        return drawing.part(
            "table/stage/notes.html#latest", pages=tuple(reading.summaries(pages, viewer, LATEST_PAGES))
        )

    return drawing.until_changed(("notes", key, on_stage), draw) if key or on_stage else b""
