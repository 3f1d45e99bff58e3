"""Reads the stage as anyone may see it, and finds the GM's scenes."""

from pydantic import Field

from campaigns import pictures
from core.markup import scene_text
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.looks import Voice
from rules.core.stage.state import Scene, Setting, Stage
from rules.errors import MissingError


class SceneView(View):
    """This is the scene on the stage, as everyone at the table sees it."""

    id: str
    title: str
    text: str
    backdrop: str | None = Field(description="This is the path of the scene's picture.")
    cast: tuple[Voice, ...]


class StageView(View):
    """This is what the stage shows: a scene, the route, a map, or none of them."""

    scene: SceneView | None
    route: bool = Field(False, description="The route is shown in place of a scene.")
    map: str | None = Field(None, description="This is the id of the map that is shown in place of a scene.")


def stage_of(snapshot: Snapshot, viewer: Viewer) -> Stage:
    """Returns the stage that a viewer looks at, which is empty until the GM first shows something."""
    return snapshot.stage_in(viewer.group)


def find_scene(snapshot: Snapshot, scene_id: str) -> Scene:
    """Returns a scene, or raises `MissingError`. Scenes are secret, so the caller must check that the GM is asking."""
    scene = snapshot.load([scene_id], Scene).get(scene_id)
    if scene is None:
        raise MissingError
    return scene


def _visible_cast(snapshot: Snapshot, viewer: Viewer, scene: Setting) -> tuple[Voice, ...]:
    """Returns how the scene's characters appear. Those who are archived, or hidden from anyone, are left out."""
    anyone = Viewer(group=viewer.group)
    voices = []
    for character in snapshot.load(scene.cast, Character).values():
        if anyone.knows(character) and not character.archived:
            voices.append(character.voice)
    return tuple(voices)


def _scene_view(snapshot: Snapshot, viewer: Viewer, scene: Setting, picture_url_name: str) -> SceneView:
    return SceneView(
        id=scene.id,
        title=scene.title,
        text=scene_text.text_for_table(scene.text),
        backdrop=pictures.backdrop(snapshot.campaign.id, scene.backdrop, scene.image, picture_url_name),
        cast=_visible_cast(snapshot, viewer, scene),
    )


def stage_view(snapshot: Snapshot, viewer: Viewer, picture_url_name: str = "picture") -> StageView:
    """Returns the stage as the viewer's group sees it. Pages and the API serve its picture under different names."""
    stage = stage_of(snapshot, viewer)
    scene = None
    if stage.scene:
        scene = _scene_view(snapshot, viewer, stage.scene, picture_url_name)
    return StageView(scene=scene, route=stage.route, map=stage.map)
