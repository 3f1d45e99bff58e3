"""Lists the files of a zip under the names that their owner gave them.

Windows writes names in the computer's own encoding and macOS in UTF-8, and neither says so in the zip.
"""

import unicodedata
from contextlib import suppress
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from django.utils.translation import gettext as _

UTF8_FLAG = 0x800
CODECS = {"cp437": "CP437", "gb18030": "GBK", "cp950": "Big5", "cp932": "Shift JIS"}
"""These are Python's codecs with their usual names. Of two that fit as well, the earlier is taken.

Names in GBK often pass for everyday Big5, and the reverse is rare.
"""
EVERYDAY_CODES = {
    "cp950": (b"\xa4\x40", b"\xc6\x7e"),
    "gb18030": (b"\xb0\xa1", b"\xd7\xf9"),
    "cp932": (b"\x82\x9f", b"\x98\x72"),
}
"""Each of these encodings keeps its most used characters between two codes."""
SETTINGS = {".obsidian", "__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
"""Programs leave these beside a person's own files."""
SAMPLED_NOTES = 50
SAMPLED_BYTES = 20_000


class Listing(NamedTuple):
    """These are a zip's files by their paths, without those that are hidden."""

    files: dict[str, ZipInfo]
    warnings: list[str]


def _stored_name(member: ZipInfo) -> bytes:
    """Returns the bytes of a name that has no stated encoding. Python has read them as CP437."""
    return member.orig_filename.encode("cp437")


def _characters_in_notes(archive: ZipFile) -> set[str]:
    characters: set[str] = set()
    notes = [member for member in archive.infolist() if member.filename.lower().endswith(".md")]
    for member in notes[:SAMPLED_NOTES]:
        with archive.open(member) as file:
            characters.update(file.read(SAMPLED_BYTES).decode(errors="ignore"))
    return characters


def _likelihood(names: bytes, codec: str, in_notes: set[str]) -> float:
    """Returns how well a codec reads the names: whether it gives everyday letters, and those that the notes use."""
    try:
        characters = {character for character in names.decode(codec) if not character.isascii()}
    except UnicodeDecodeError:
        return -1
    first, last = EVERYDAY_CODES.get(codec, (b"", b""))
    everyday = [character for character in characters if first <= character.encode(codec) <= last]
    familiar = [character for character in characters & in_notes if character.isalpha()]
    return (len(everyday) + 2 * len(familiar)) / len(characters)


def _codec_of_names(archive: ZipFile, members: list[ZipInfo]) -> str:
    names = b"\n".join(_stored_name(member) for member in members)
    with suppress(UnicodeDecodeError):
        names.decode()
        return "utf_8"
    in_notes = _characters_in_notes(archive)
    return max(CODECS, key=lambda codec: _likelihood(names, codec, in_notes))


def _parts_of(member: ZipInfo, codec: str) -> list[str]:
    name = member.orig_filename if member.flag_bits & UTF8_FLAG else _stored_name(member).decode(codec)
    # macOS stores an accent apart from its letter, and some Windows programs put backslashes between folders.
    return unicodedata.normalize("NFC", name).replace("\\", "/").split("/")


def list_files(archive: ZipFile) -> Listing:
    """Returns a zip's files, with a warning for whatever is left out other than a program's settings."""
    unmarked = [member for member in archive.infolist() if not member.flag_bits & UTF8_FLAG]
    codec = _codec_of_names(archive, unmarked)
    warnings = []
    if codec in CODECS:
        warning = _(
            "The names in the zip were read as %(encoding)s. If they look wrong, make the zip with UTF-8 names."
        )
        warnings.append(warning % {"encoding": CODECS[codec]})

    files = {}
    for member in archive.infolist():
        *folders, name = _parts_of(member, codec)
        parts = [part for part in [*folders, name] if part not in ("", ".", "..")]
        if not name or not parts or any(part.lower() in SETTINGS or part.startswith("._") for part in parts):
            continue
        path = "/".join(parts)
        hidden_at = next((depth for depth, part in enumerate(parts) if part.startswith(".")), None)
        if hidden_at is not None:
            warnings.append(_("“%(path)s” is hidden, and was left out.") % {"path": "/".join(parts[: hidden_at + 1])})
            continue
        if path in files:
            warnings.append(_("The zip has “%(path)s” twice. The later one was taken.") % {"path": path})
        files[path] = member
    return Listing(files, list(dict.fromkeys(warnings)))
