"""Preparing scenes, and showing them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.core.base import Frozen, Key, Label, Prose, half_width
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.parts.cards import card_state
from rules.core.play import Play
from rules.core.stage.state import LONGEST_TEXT, MOST_IN_CAST, MOST_SCENES, Backdrop, Scene, Stage, marks_behind
from rules.errors import MissingError, RuleError

Cast = Annotated[tuple[CharacterId, ...], AfterValidator(lambda given: tuple(dict.fromkeys(given)))]


def stage(play: Play) -> Stage:
    found = play.others.get("stage")
    return found if isinstance(found, Stage) else Stage()


def _scene(play: Play, key: str) -> Scene:
    found = play.others.get(key)
    if not isinstance(found, Scene):
        raise MissingError
    return found


def _is_shown(play: Play, key: str) -> bool:
    shown = stage(play).scene
    return shown is not None and shown.id == key


def _put_on(play: Play, scene: Scene | None) -> None:
    """Reveals only those who have just come on: the GM may since have hidden one of the others."""
    shown = stage(play).scene
    already = shown.cast if shown and scene and shown.id == scene.id else ()
    for key in scene.cast if scene else ():
        if key not in already and key in play.characters and play[key].exposure == "hidden" and not play[key].archived:
            play.put(play[key].but(exposure="seen"))
    play.others["stage"] = stage(play).but(scene=scene.setting if scene else None)


def _bring_forward(play: Play, route: bool) -> None:
    table = play.game.card_table
    state = card_state(play)
    cards = table.in_play(state) if table and state else None
    behind = marks_behind([*play.encounters.values(), cards])
    play.others["stage"] = stage(play).but(route=route, route_was_shown=stage(play).route_unfolded, behind=behind)


def _check_room(play: Play) -> None:
    if sum(isinstance(each, Scene) and not each.archived for each in play.others.values()) > MOST_SCENES:
        raise RuleError("too_many_scenes", most=MOST_SCENES)


class StageCommand(Command):
    address = "stage"
    gm_only = True


def _without_passages(text: str) -> str:
    if re.search(r":::\s*gm", half_width(text), re.IGNORECASE):
        raise PydanticCustomError("passage_in_scene", "a passage of the GM's")
    return text


class SceneParts(Frozen):
    text: Annotated[Prose, Field(max_length=LONGEST_TEXT), AfterValidator(_without_passages)] = Field(
        "", description="Read aloud when the scene is shown."
    )
    backdrop: Backdrop | None = Field(None, description="One of those that are shipped.")
    image: Key | None = Field(None, description="An uploaded image, which comes before `backdrop`.")
    cast: Cast = Field((), max_length=MOST_IN_CAST, description="Showing the scene reveals any who are hidden.")
    notes: Key | None = Field(None, description="The page that opens beside it for the GM.")
    leads_to: Key | None = Field(None, description="What the GM is offered next: an encounter, or `route`.")


class ScenePlan(SceneParts):
    title: Label


class CreateScene(StageCommand, ScenePlan):
    """Prepares a scene, which no player knows of until it is shown."""

    needs_collections = ("scenes",)
    type: Literal["create_scene"] = "create_scene"

    def run(self, play: Play) -> None:
        fields = {name: getattr(self, name) for name in ScenePlan.model_fields}
        made = Scene(id=play.dice.new_id(), **fields)
        play.others[made.id] = made
        _check_room(play)
        play.emit("scene_prepared", title=made.title, only=GM_ONLY)
        play.result["scene"] = made.id


class EditScene(StageCommand, SceneParts):
    """Changes the fields that are given. If the scene is being shown, every screen follows."""

    needs_collections = ("scenes",)
    type: Literal["edit_scene"] = "edit_scene"
    scene: Key
    title: Label | None = None
    archived: bool = False

    def needs(self) -> tuple[str]:
        return (self.scene,)

    def run(self, play: Play) -> None:
        before = _scene(play, self.scene)
        changes = {name: getattr(self, name) for name in self.model_fields_set & Scene.model_fields.keys()}
        play.others[self.scene] = scene = before.but(**changes).but(title=self.title or before.title)
        _check_room(play)
        if _is_shown(play, scene.id):
            _put_on(play, None if scene.archived else scene)
        play.emit("scene_put_away" if scene.archived else "scene_edited", title=scene.title, only=GM_ONLY)


class Show(StageCommand):
    """Puts a scene on every screen, in front of anything but a running fight."""

    needs_collections = ("encounters",)
    type: Literal["show"] = "show"
    scene: Key | None = Field(None, description="Null leaves the conversation by itself.")

    def needs(self) -> tuple[str | None]:
        return (self.scene,)

    def run(self, play: Play) -> None:
        scene = _scene(play, self.scene) if self.scene else None
        if scene is None:
            play.emit("stage_cleared")
        elif scene.archived:
            raise RuleError("scene_archived", title=scene.title)
        elif _is_shown(play, scene.id):
            play.emit("scene_resumed", title=scene.title)
        else:
            play.emit("scene_shown", title=scene.title, text=scene.text, backdrop=scene.backdrop, image=scene.image)
        _put_on(play, scene)
        _bring_forward(play, route=False)
        play.relied_on |= {scene.id} if scene else set()


class ShowRoute(StageCommand):
    """Puts the route on every screen, as if it were a scene."""

    needs_collections = ("encounters",)
    type: Literal["show_route"] = "show_route"

    def run(self, play: Play) -> None:
        play.emit("route_shown")
        _put_on(play, None)
        _bring_forward(play, route=True)


class TurnToPlay(StageCommand):
    """Brings forward the encounter or the cards that a scene was shown in front of."""

    type: Literal["turn_to_play"] = "turn_to_play"

    def run(self, play: Play) -> None:
        if stage(play).behind:
            play.others["stage"] = stage(play).but(behind=())
            play.emit("turned_to_play")


COMMANDS = (CreateScene, EditScene, Show, ShowRoute, TurnToPlay)
