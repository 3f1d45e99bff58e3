"""These are the GM's commands for preparing scenes and for showing them.

Scenes and the stage are kept in `play.others`: each scene under its id, and the stage under "stage". While the party is
split, each group has a stage of its own, under the group's id.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.board.state import Board
from rules.core.base import Frozen, Key, Label, Prose, half_width
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.parts.cards import card_state
from rules.core.play import Play
from rules.core.stage.state import LONGEST_TEXT, MOST_IN_CAST, MOST_SCENES, Backdrop, Scene, Stage, marks_behind
from rules.errors import MissingError, RuleError


def _without_repeats(character_ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(character_ids))


def _refuse_gm_block(text: str) -> str:
    """Returns a scene's text unchanged. It is for reading out, so one that holds a `:::gm` block is refused."""
    if re.search(r":::\s*gm", half_width(text), re.IGNORECASE):
        raise PydanticCustomError("passage_in_scene", "a passage of the GM's")
    return text


Cast = Annotated[tuple[CharacterId, ...], AfterValidator(_without_repeats)]
SceneText = Annotated[Prose, Field(max_length=LONGEST_TEXT), AfterValidator(_refuse_gm_block)]


def get_stage(play: Play) -> Stage:
    """Returns the stage of the play's group, or else the campaign's. It is empty if nothing has ever been shown."""
    stage = play.others.get(play.group or "stage")
    if isinstance(stage, Stage):
        return stage
    return Stage()


def put_stage(play: Play, stage: Stage) -> None:
    """Has the stage of the play's group, or else the campaign's, show what this one does."""
    play.others[play.group or "stage"] = get_stage(play).but(**stage.contents)


def on_every_stage(play: Play) -> Iterator[None]:
    """Runs a loop's body once for the campaign's stage, and once in each group. The loop must run to its end."""
    for group_id in (None, *play.groups.ids):
        with play.in_group(group_id):
            yield


def _find_scene(play: Play, scene_id: str) -> Scene:
    """Returns a scene. Raises MissingError if the id names none."""
    scene = play.others.get(scene_id)
    if not isinstance(scene, Scene):
        raise MissingError
    return scene


def _is_shown(play: Play, scene_id: str) -> bool:
    shown = get_stage(play).scene
    return shown is not None and shown.id == scene_id


def _reveal_cast(play: Play, scene: Scene) -> None:
    """Lets the players see the hidden characters who come on stage with a scene."""
    # Those who were on stage already are left alone, since the GM may have hidden one of them again.
    shown = get_stage(play).scene
    already_on_stage: tuple[str, ...] = ()
    if shown is not None and shown.id == scene.id:
        already_on_stage = shown.cast

    for character_id in scene.cast:
        if character_id in already_on_stage or character_id not in play.characters:
            continue
        character = play[character_id]
        if character.exposure == "hidden" and not character.archived:
            play.put(character.but(exposure="seen"))


def _put_on_stage(play: Play, scene: Scene) -> None:
    _reveal_cast(play, scene)
    put_stage(play, get_stage(play).but(scene=scene.setting))


def _clear_stage(play: Play) -> None:
    put_stage(play, get_stage(play).but(scene=None))


def _bring_stage_forward(play: Play, route: bool = False, map_id: str | None = None) -> None:
    """Puts the stage in front of the encounters and cards that are in play. It may show the route, or a map."""
    in_play: list[Frozen | None] = list(play.encounters.values())
    table = play.game.card_table
    if table and card_state(play):
        in_play.append(table.in_play(card_state(play)))

    board = play.others.get(map_id or "")
    stage = get_stage(play)
    stage = stage.but(
        route=route,
        route_was_shown=stage.route_unfolded,
        map=map_id,
        map_name=board.name if isinstance(board, Board) else None,
        behind=marks_behind(in_play),
    )
    put_stage(play, stage)


def start_music(play: Play, music: str | None) -> None:
    """Lets the music of a scene or a map be heard, as it is shown or its music is changed."""
    put_stage(play, get_stage(play).giving_way_to(music))


def put_map_on_stage(play: Play, map_id: str) -> None:
    """Shows a map in place of whatever the stage had. Those who had gone on turn to it too, except after a scene."""
    stage = get_stage(play)
    is_resuming = stage.map is None and stage.gone_from == map_id
    if not is_resuming:
        put_stage(play, stage.but(gone_on=(), gone_from=None))
    _clear_stage(play)
    _bring_stage_forward(play, map_id=map_id)


def _check_scene_limit(play: Play) -> None:
    """Raises RuleError if the campaign now has too many scenes. Archived ones do not count."""
    scene_count = 0
    for state in play.others.values():
        if isinstance(state, Scene) and not state.archived:
            scene_count += 1
    if scene_count > MOST_SCENES:
        raise RuleError("too_many_scenes", most=MOST_SCENES)


class StageCommand(Command):
    """A stage command is sent to the stage's address, and only the GM may send it."""

    address = "stage"
    gm_only = True


class SceneParts(Frozen):
    """These are the optional fields of a scene, which creating one and editing one share."""

    text: SceneText = Field("", description="This is read aloud when the scene is shown.")
    backdrop: Backdrop | None = Field(None, description="This is one of the pictures that come with the program.")
    image: Key | None = Field(None, description="This is the id of an uploaded image, shown in place of `backdrop`.")
    cast: Cast = Field(
        (), max_length=MOST_IN_CAST, description="Showing the scene reveals any of these characters who are hidden."
    )
    notes: Key | None = Field(None, description="This is the id of the page that opens beside the scene for the GM.")
    leads_to: Key | None = Field(None, description="The GM is offered this next: an encounter, a map, or `route`.")
    music: Key | None = Field(None, description="This is the id of a sound, which loops while the scene is shown.")


class ScenePlan(SceneParts):
    """A plan gives all the fields of a new scene."""

    title: Label


class CreateScene(StageCommand, ScenePlan):
    """Prepares a scene, which no player knows of until it is shown."""

    needs_collections = ("scenes",)
    type: Literal["create_scene"] = "create_scene"

    def run(self, play: Play) -> None:
        fields = {name: getattr(self, name) for name in ScenePlan.model_fields}
        scene = Scene(id=play.dice.new_id(), **fields)
        play.others[scene.id] = scene
        _check_scene_limit(play)
        play.emit("scene_prepared", title=scene.title, only=GM_ONLY)
        play.result["scene"] = scene.id


class EditScene(StageCommand, SceneParts):
    """Changes the fields of a scene that are given. If the scene is being shown, every screen follows."""

    needs_collections = ("scenes",)
    type: Literal["edit_scene"] = "edit_scene"
    scene: Key
    title: Label | None = None
    archived: bool = False

    def needs(self) -> tuple[str]:
        return (self.scene,)

    def run(self, play: Play) -> None:
        old_scene = _find_scene(play, self.scene)
        changes = {}
        for name in self.model_fields_set:
            if name in Scene.model_fields:
                changes[name] = getattr(self, name)
        # Null clears another field, but a scene always keeps a title.
        changes["title"] = self.title or old_scene.title
        scene = old_scene.but(**changes)
        play.others[self.scene] = scene
        # Bringing a scene back from the archive may pass the limit.
        _check_scene_limit(play)

        for _ in on_every_stage(play):
            if not _is_shown(play, scene.id):
                continue
            if scene.archived:
                _clear_stage(play)
            else:
                _put_on_stage(play, scene)
                if scene.music != old_scene.music:
                    start_music(play, scene.music)
        play.emit("scene_put_away" if scene.archived else "scene_edited", title=scene.title, only=GM_ONLY)


class Show(StageCommand):
    """Puts a scene on every screen, in front of anything but a running fight."""

    needs_collections = ("encounters",)
    type: Literal["show"] = "show"
    scene: Key | None = Field(None, description="Null clears the stage, and leaves only the conversation.")

    def needs(self) -> tuple[str | None]:
        return (self.scene,)

    def run(self, play: Play) -> None:
        if self.scene:
            self._show_scene(play, _find_scene(play, self.scene))
        else:
            play.emit("stage_cleared")
        for _ in play.in_each_group_addressed():
            if not self.scene:
                _clear_stage(play)
            _bring_stage_forward(play)

    def _show_scene(self, play: Play, scene: Scene) -> None:
        if scene.archived:
            raise RuleError("scene_archived", title=scene.title)
        shown_already = [_is_shown(play, scene.id) for _ in play.in_each_group_addressed()]
        if all(shown_already):
            # The table has heard its text already.
            play.emit("scene_resumed", title=scene.title)
        else:
            play.emit("scene_shown", title=scene.title, text=scene.text, backdrop=scene.backdrop, image=scene.image)
        for _ in play.in_each_group_addressed():
            _put_on_stage(play, scene)
            start_music(play, scene.music)
        # The scene itself has not changed, but undo must know that the stage holds a copy of it.
        play.relied_on.add(scene.id)


class ShowRoute(StageCommand):
    """Puts the route on every screen, as if it were a scene."""

    needs_collections = ("encounters",)
    type: Literal["show_route"] = "show_route"

    def run(self, play: Play) -> None:
        play.emit("route_shown")
        for _ in play.in_each_group_addressed():
            _clear_stage(play)
            _bring_stage_forward(play, route=True)


class TurnToPlay(StageCommand):
    """Brings forward the encounter or the cards that a scene was shown in front of."""

    type: Literal["turn_to_play"] = "turn_to_play"

    def run(self, play: Play) -> None:
        was_behind = False
        for _ in play.in_each_group_addressed():
            stage = get_stage(play)
            if stage.behind:
                put_stage(play, stage.but(behind=()))
                was_behind = True
        if was_behind:
            play.emit("turned_to_play")


COMMANDS = (CreateScene, EditScene, Show, ShowRoute, TurnToPlay)
