"""Declares how scenes and the stage are stored. Both are records, whose states are in `rules.core.stage.state`."""

from typing import ClassVar

from campaigns import sounds
from core.models import Record
from core.storage.kinds import Kind, KindManager
from core.storage.snapshot import Snapshot
from rules.core.stage import state
from rules.core.stage.sounds import SOUND_NAMES, SoundNames


def _scene_collection(scene: state.Scene) -> str:
    return "old_scenes" if scene.archived else "scenes"


def _scene_image_ids(scene: state.Scene) -> list[str | None]:
    return [scene.image]


def _stage_image_ids(stage: state.Stage) -> list[str | None]:
    if stage.scene is None:
        return []
    return [stage.scene.image]


def _sound_names(snapshot: Snapshot) -> dict[str, SoundNames]:
    names = dict(sounds.playable(snapshot.campaign).values_list("id", "name"))
    return {SOUND_NAMES: SoundNames(names=names)}


class Scene(Record):
    """This is a scene that the GM has prepared.

    It has no address of its own for commands. They go to the stage, which follows a change to the scene that it shows.
    """

    objects: ClassVar[KindManager] = KindManager(
        Kind("scene", state.Scene, collection=_scene_collection, images=_scene_image_ids)
    )

    class Meta:
        proxy = True


class Stage(Record):
    """This is what a campaign is showing on every screen. A campaign has one at most."""

    objects: ClassVar[KindManager] = KindManager(
        Kind("stage", state.Stage, path="stage", images=_stage_image_ids, extra_states=_sound_names)
    )

    class Meta:
        proxy = True
