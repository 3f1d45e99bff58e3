"""Adds and renames a campaign's sounds. Like images, they are outside undo, and a deleted one waits in the bin."""

from typing import IO

from campaigns import sounds
from campaigns.models import Sound
from core.seats import Seat
from core.storage import quotas
from core.storage.writes import Retry, Write, run_write
from rules.core.base import Frozen, Label
from rules.errors import InvalidError, MissingError


class Renaming(Frozen):
    """Gives a sound another name."""

    name: Label


def add(seat: Seat, upload: IO[bytes], retry: Retry | None = None) -> Sound:
    """Stores the GM's upload, under the name of its file."""
    sound = sounds.checked(seat.require_gm().campaign, sounds.name_from(upload.name), upload)

    def work(write: Write) -> dict[str, str]:
        quotas.charge(write.seat.require_gm().campaign, seat.user, sound.size)
        sounds.save(sound, upload)
        return {"sound": sound.id}

    receipt = run_write(seat, work, retry)
    # On a retry, the receipt names the sound that the first request stored.
    stored = seat.campaign.sounds.filter(id=receipt.result["sound"]).first()
    if stored is None:
        raise MissingError
    return stored


def rename(seat: Seat, sound: Sound, name: str) -> None:
    """Renames a sound. Raises InvalidError if another has that name, even in the bin."""

    def work(write: Write) -> None:
        all_sounds = write.seat.require_gm().campaign.sounds
        other_names = all_sounds.exclude(id=sound.id).values_list("name", flat=True)
        if sounds.unused_name(name, other_names) != name:
            raise InvalidError("sound_name_taken", field="name", name=name)
        all_sounds.filter(id=sound.id).update(name=name)

    run_write(seat, work)
    sound.name = name
