"""Checks, stores and reads a campaign's sounds. `table.sound` plays them.

A sound's bytes are kept in pieces, so that a listener who asks for a part of it costs only that part.
"""

from codecs import BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from io import SEEK_END, BytesIO
from pathlib import PurePosixPath
from typing import IO

from django.conf import settings
from django.db.models import QuerySet

from campaigns.models import Sound, SoundPiece
from core.markup.links import SOUND_SUFFIXES, fold_title, is_sound_link, linked_titles
from core.models import Campaign
from core.web.handling import MEGABYTE
from rules.core.base import LONGEST_LABEL
from rules.errors import InvalidError, RuleError, TooLargeError

PIECE_BYTES = 256 * 1024
"""The stored pieces are found by this size, so it must not change."""
MOST_SOUNDS = 200
MP3_BEGINNINGS = (b"ID3", b"\xff")
MOST_PADDING = 64 * 1024
UNPLAYABLE_CODECS = ('codecs="alac"', 'codecs="2"', 'codecs="11"')
"""These are Apple Lossless in an M4A, and the two sorts of ADPCM in a WAV. Chrome would play silence."""
LOOKALIKES = str.maketrans("|[]#^/\\", "｜［］＃＾／＼")
"""These replace the characters that mean something else in `![[bell.mp3]]`."""


def _without_padding(file: IO[bytes]) -> IO[bytes]:
    """Returns a file without the zeros that some programs put before an MP3. Those that begin an M4A are its own."""
    file.seek(0)
    beginning = file.read(MOST_PADDING)
    unpadded = beginning.lstrip(b"\0")
    if unpadded != beginning and unpadded.startswith(MP3_BEGINNINGS):
        return BytesIO(unpadded + file.read())
    return file


def media_type_of(file: IO[bytes]) -> str:
    """Returns the media type of a file's content. Raises InvalidError unless that is MP3, Ogg, M4A or WAV."""
    # Most tables have no sounds, and need not spend memory on this library.
    from tinytag import TinyTag, TinyTagException

    file = _without_padding(file)
    file.seek(0)
    # The library takes the mark that begins a Windows text file for the beginning of an MP3.
    if file.read(2) == BOM_UTF16_LE:
        raise InvalidError("bad_sound", field="file")
    file.seek(0)
    try:
        audio = TinyTag.get(file_obj=file, tags=False)  # type: ignore[arg-type]
    except TinyTagException:
        raise InvalidError("bad_sound", field="file") from None
    media_type, _semicolon, codecs = (audio.mime_type or "").partition(";")
    if codecs.strip() in UNPLAYABLE_CODECS:
        raise InvalidError("unplayable_sound", field="file")
    # An M4A that was recorded or saved as a stream does not state its length.
    is_empty = not audio.duration and media_type != "audio/mp4"
    if media_type not in Sound.SUFFIX_BY_TYPE or not audio.samplerate or is_empty:
        raise InvalidError("bad_sound", field="file")
    return media_type


def linkable(name: str) -> str:
    """Returns a name in the form that a page can link to: one short line, with nothing that would end the link."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable.translate(LOOKALIKES).strip()[:LONGEST_LABEL].strip() or "♪"


def name_from(path: str) -> str:
    """Returns the name for a sound that has come as this file, with no folder and no suffix."""
    file = PurePosixPath(path.replace("\\", "/"))
    return linkable(file.stem if file.suffix.lower() in SOUND_SUFFIXES else file.name)


def unused_name(name: str, taken_names: Iterable[str]) -> str:
    """Returns the name, with a number after it if it is taken. A page names a sound, so no two may be alike."""
    taken = {fold_title(taken_name) for taken_name in taken_names}
    candidate = name
    number = 1
    while fold_title(candidate) in taken:
        number += 1
        ending = f" {number}"
        candidate = name[: LONGEST_LABEL - len(ending)] + ending
    return candidate


def checked(campaign: Campaign, name: str, file: IO[bytes]) -> Sound:
    """Returns an unsaved sound for a file. Raises InvalidError if it is no sound, and TooLargeError if too large."""
    size = file.seek(0, SEEK_END)
    if size > settings.LARGEST_SOUND:
        raise TooLargeError("too_large", field="file", most=f"{settings.LARGEST_SOUND // MEGABYTE} MB")
    return Sound(campaign=campaign, name=name, media_type=media_type_of(file), size=size)


def pieces_of(sound: Sound, file: IO[bytes]) -> Iterator[SoundPiece]:
    """Yields the unsaved pieces of a sound, from the file that it was checked with."""
    file.seek(0)
    for start in range(0, sound.size, PIECE_BYTES):
        yield SoundPiece(sound=sound, number=start // PIECE_BYTES, content=file.read(PIECE_BYTES))


def save(sound: Sound, file: IO[bytes]) -> None:
    """Saves a checked sound under an unused name. The caller is within a write, and charges its size to the quota."""
    names = list(sound.campaign.sounds.values_list("name", flat=True))
    if len(names) >= MOST_SOUNDS:
        raise RuleError("too_many_sounds", most=MOST_SOUNDS)
    sound.name = unused_name(sound.name, names)
    sound.save(force_insert=True)
    for piece in pieces_of(sound, file):
        piece.save(force_insert=True)


def playable(campaign: Campaign) -> QuerySet[Sound]:
    """Returns the sounds that are not in the bin, by name. They are the GM's secrets."""
    return campaign.sounds.filter(binned=None).order_by("name")


def key_in_link(title: str) -> str | None:
    """Returns the folded name of the sound that `![[audio/bell.mp3]]` means, or None for any other sort of link."""
    return fold_title(name_from(title.strip())) if is_sound_link(title) else None


def named_in(body: str, candidates: Iterable[Sound]) -> list[Sound]:
    """Returns those of these sounds that a page's text has buttons for."""
    keys = {key_in_link(title) for title in linked_titles(body) if is_sound_link(title)}
    if not keys:
        return []
    return [sound for sound in candidates if fold_title(sound.name) in keys]


def read(sound: Sound, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
    """Yields a sound's bytes from `start` up to `stop`, a piece at a time. It ends early if the sound is erased."""
    if stop is None:
        stop = sound.size
    for piece_start in range(start - start % PIECE_BYTES, stop, PIECE_BYTES):
        piece = sound.pieces.filter(number=piece_start // PIECE_BYTES).first()
        if piece is None:
            return
        yield bytes(piece.content[max(0, start - piece_start) : stop - piece_start])
