"""What sound adds to the table page and the shared screen: what to play, its volume, and the GM's list."""

from core.live.parts import EMPTY, Part
from core.live.renderer import Renderer, reused
from table.sound.queries import heard_by, music_view, played_once_view, summaries


@reused
def sound_menu(renderer: Renderer) -> Part:
    """Returns the menu for sound. It is empty while a player has nothing to hear, and then no script is loaded."""
    snapshot = renderer.snapshot
    if not summaries(snapshot):
        return EMPTY
    heard = heard_by(snapshot, renderer.viewer)
    sounds = summaries(snapshot) if renderer.viewer.gm else []
    if not (heard.music or heard.once or sounds):
        return EMPTY
    return renderer.render(
        "table/sound/menu.html",
        music=music_view(snapshot.campaign.id, heard, "sound_file"),
        once=played_once_view(snapshot.campaign.id, heard, "sound_file"),
        group=renderer.viewer.group,
        sounds=sounds,
        looping=heard.music,
    )
