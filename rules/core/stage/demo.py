"""The scene that a demo opens on."""

from typing import Any

from rules.core.play import Play
from rules.core.stage.commands import CreateScene, Show, TurnToPlay
from rules.core.text import say


def open_on(play: Play, scene: dict[str, Any], notes: str, in_front: bool) -> None:
    """For a demo that has just been set up. The log begins with the scene."""
    language, fight, play.encounter_id = play.by.language, play.encounter_id, None
    named = {character.name: key for key, character in play.characters.items()}
    set_up = list(play.events)
    CreateScene(
        title=say(scene["title"], language),
        text=say(scene["text"], language),
        backdrop=scene["backdrop"],
        cast=tuple(named[say(name, language)] for name in scene.get("cast", ())),
        notes=notes,
        leads_to=fight,
    ).perform(play)
    Show(scene=play.result["scene"]).perform(play)
    shown = play.events[-1]
    if not in_front:
        TurnToPlay().perform(play)
    play.events[:] = [shown, *set_up]
