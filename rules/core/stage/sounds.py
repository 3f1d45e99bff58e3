"""This is the GM's command for playing music and short sounds. The rules know a sound only by its id and its name."""

from typing import Literal

from pydantic import Field

from rules.core.base import Frozen, Key
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import StageCommand, get_stage, put_stage
from rules.core.stage.state import PlayedOnce, Stage
from rules.errors import MissingError

SOUND_NAMES = "sound_names"
"""A command that is sent to the stage finds the `SoundNames` under this key."""


class SoundNames(Frozen):
    """These are the names of the campaign's sounds, by their ids. They are looked up for a command, and not stored."""

    names: dict[str, str]


def _name_of(play: Play, sound_id: str) -> str:
    """Returns a sound's name. Raises MissingError if the campaign has no such sound."""
    sounds = play.others.get(SOUND_NAMES)
    if not isinstance(sounds, SoundNames) or sound_id not in sounds.names:
        raise MissingError
    return sounds.names[sound_id]


class PlaySound(StageCommand):
    """Loops a sound on every screen, until it is stopped or a scene or a map with music of its own is shown."""

    may_change_view = False
    type: Literal["play_sound"] = "play_sound"
    sound: Key | None = Field(None, description="Null stops all that is playing, a scene's or a map's music too.")
    once: bool = Field(False, description="The sound is played one time, and the music goes on under it.")

    def run(self, play: Play) -> None:
        # A name can give away what is coming, so players only ever get the sound itself.
        if self.sound is None:
            play.emit("sound_stopped", only=GM_ONLY)
        else:
            code = "sound_played" if self.once else "music_started"
            play.emit(code, name=_name_of(play, self.sound), only=GM_ONLY)
        playing_id = play.dice.new_id()
        for _ in play.in_each_group_addressed():
            put_stage(play, self._applied_to(get_stage(play), playing_id))

    def _applied_to(self, stage: Stage, playing_id: str) -> Stage:
        if self.sound is None:
            return stage.but(chosen_music=None, music_stopped=True, played_once=None)
        if not self.once:
            return stage.but(chosen_music=self.sound, music_stopped=False)
        number = stage.played_once.number + 1 if stage.played_once else 1
        return stage.but(played_once=PlayedOnce(id=playing_id, sound=self.sound, number=number))


COMMANDS = (PlaySound,)
