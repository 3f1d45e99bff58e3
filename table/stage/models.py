from typing import ClassVar

from core.models import Record
from core.storage.kinds import Declared, Kind
from rules.core.stage import state


class Scene(Record):
    """Its commands go to the stage, which follows a change to the scene that it shows."""

    objects: ClassVar[Declared] = Declared(
        Kind(
            "scene",
            state.Scene,
            collection=lambda scene: "old_scenes" if scene.archived else "scenes",
            images=lambda scene: [scene.image],
        )
    )

    class Meta:
        proxy = True


class Stage(Record):
    objects: ClassVar[Declared] = Declared(
        Kind("stage", state.Stage, path="stage", images=lambda stage: [stage.scene and stage.scene.image])
    )

    class Meta:
        proxy = True
