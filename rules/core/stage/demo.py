"""Sets up the scene that a demo campaign opens on."""

from typing import Any

from rules.core.play import Play
from rules.core.stage.commands import CreateScene, Show, TurnToPlay
from rules.core.text import say


def _cast_ids(play: Play, scene: dict[str, Any]) -> tuple[str, ...]:
    """Returns the ids of a demo scene's characters, whom its data gives by name."""
    ids_by_name = {character.name: character_id for character_id, character in play.characters.items()}
    character_ids = []
    for name in scene.get("cast", ()):
        character_ids.append(ids_by_name[say(name, play.by.language)])
    return tuple(character_ids)


def open_on(play: Play, scene: dict[str, Any], notes: str, in_front: bool) -> None:
    """Creates and shows the first scene of a demo that has just been set up.

    `scene` comes from the demo's TOML file, and `notes` is the id of the GM's page for it. Unless the scene is to be
    `in_front`, the demo's encounter or cards are brought forward again.
    """
    language = play.by.language
    set_up_events = list(play.events)
    # The scene leads to the demo's encounter but is no part of it. The events of a secret encounter are hidden.
    encounter_id = play.encounter_id
    play.encounter_id = None

    create_scene = CreateScene(
        title=say(scene["title"], language),
        text=say(scene["text"], language),
        backdrop=scene["backdrop"],
        cast=_cast_ids(play, scene),
        notes=notes,
        leads_to=encounter_id,
    )
    create_scene.perform(play)
    Show(scene=play.result["scene"]).perform(play)
    scene_shown_event = play.events[-1]
    if not in_front:
        TurnToPlay().perform(play)

    # The log begins with the scene, and says nothing of how it was prepared.
    play.events[:] = [scene_shown_event, *set_up_events]
