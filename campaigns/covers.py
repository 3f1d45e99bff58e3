"""Chooses the picture and the words that stand for a campaign, on the home page and on its overview."""

from pydantic import Field

from campaigns import pictures
from core.markup import scene_text
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View


class Cover(View):
    """A cover shows the scene that is on the stage. While the party is split, each group has its own."""

    picture: str | None = Field(description="This is the path of the scene's picture, or else of the game's own.")
    title: str = Field("", description="This names the scene or the map that is shown, if any is.")
    text: str = Field("", description="This is what was read aloud when the scene was shown.")


def cover_of(snapshot: Snapshot, viewer: Viewer, picture_route: str = "picture") -> Cover:
    """Returns a campaign's cover. Only the stage is read, so a scene that has not been shown cannot appear on it."""
    stage = snapshot.stage_in(viewer.group)
    scene = stage.scene
    campaign_id = snapshot.campaign.id
    if scene is None:
        return Cover(picture=pictures.backdrop(campaign_id, snapshot.game.backdrop, None), title=stage.map_name or "")

    picture = pictures.backdrop(campaign_id, scene.backdrop or snapshot.game.backdrop, scene.image, picture_route)
    return Cover(picture=picture, title=scene.title, text=scene_text.text_for_table(scene.text))
