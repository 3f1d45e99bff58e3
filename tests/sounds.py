"""Sounds for tests. Those in `fixtures/sounds` are a third of a second of a sine wave."""

import io
import wave
from pathlib import Path

from campaigns import sounds
from campaigns.models import Sound


def wav(seconds=1.0):
    """A file of 8,000 bytes a second, in which no stretch of a few bytes is like the next."""
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 1, 8000, 0, "NONE", ""))
        out.writeframes(bytes(position % 251 for position in range(int(8000 * seconds))))
    return file.getvalue()


def tone(suffix):
    return (Path(__file__).parent / "fixtures" / "sounds" / f"tone.{suffix}").read_bytes()


def add_sound(cast, name="Rain", seconds=1.0):
    """Stores a sound without uploading it, and returns its id."""
    content = wav(seconds)
    sound = Sound(campaign_id=cast.id, name=name, media_type="audio/wav", size=len(content))
    sounds.save(sound, io.BytesIO(content))
    return sound.id
