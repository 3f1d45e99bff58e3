"""The stage as anyone may see it, and the scenes as the GM does."""

from pydantic import Field

from campaigns import pictures
from core.markup import scene_text
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.looks import Voice
from rules.core.stage.state import Scene, Setting, Stage
from rules.errors import MissingError

EMPTY = Stage()


class SceneView(View):
    id: str
    title: str
    text: str
    backdrop: str | None = Field(description="The path of its picture.")
    cast: tuple[Voice, ...]


class StageView(View):
    scene: SceneView | None
    route: bool = Field(False, description="The route is shown in place of a scene.")


def stage_of(snapshot: Snapshot) -> Stage:
    return snapshot.singles.get("stage") or EMPTY


def find_scene(snapshot: Snapshot, key: str) -> Scene:
    found = snapshot.load([key], Scene).get(key)
    if found is None:
        raise MissingError
    return found


def _scene_view(snapshot: Snapshot, scene: Setting, route: str) -> SceneView:
    cast = snapshot.load(scene.cast, Character).values()
    return SceneView(
        id=scene.id,
        title=scene.title,
        text=scene_text.text_for_table(scene.text),
        backdrop=pictures.backdrop(snapshot.campaign.id, scene.backdrop, scene.image, route),
        cast=tuple(each.voice for each in cast if Viewer().knows(each) and not each.archived),
    )


def stage_view(snapshot: Snapshot, route: str = "picture") -> StageView:
    scene = stage_of(snapshot).scene
    return StageView(scene=_scene_view(snapshot, scene, route) if scene else None, route=stage_of(snapshot).route)
