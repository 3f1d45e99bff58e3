"""Reads the Markdown files of a zip, with their front matter."""

import codecs
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple, get_args
from zipfile import ZipFile, ZipInfo

from django.utils.translation import gettext as _

from campaigns.journal import pasting
from campaigns.journal.schemas import Kind
from campaigns.transfer.limits import MEGABYTE
from core.markup import front_matter, note_links
from rules.core.base import CONTROL_CHARACTERS, LONGEST_LABEL, LONGEST_PROSE
from rules.errors import InvalidError, TooLargeError
from sheets.import_export.decoding import ENCODINGS, tidy
from table.adventures.contents import PageFile

MOST_NOTES = 5000
MOST_MEGABYTES = 20
"""This limits all the notes together, since they are in memory at once."""
LARGEST_NOTE = 4 * LONGEST_PROSE
"""A character takes at most four bytes."""
LONGEST_PATH = 500
OWN_FIELDS = ("id", "title", "kind")
"""In an adventure's file these fields describe the page. In other notes they mean whatever their writer likes."""


class Notes(NamedTuple):
    """These are a zip's notes, and what the GM should know about how they were read."""

    pages: list[PageFile]
    warnings: list[str]


def is_note(path: str) -> bool:
    return note_links.NOTE_ENDING.search(path) is not None


def too_long(path: str) -> TooLargeError:
    return TooLargeError("note_too_long", field="file", path=path, most=f"{LONGEST_PROSE:,}")


def _decode(content: bytes, path: str, warnings: list[str]) -> str:
    """Returns a note's text. Obsidian writes UTF-8, so any other encoding is a guess that the GM is told of."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf_16", errors="replace")
    with suppress(UnicodeDecodeError):
        return content.decode()

    from charset_normalizer import from_bytes  # It is large, and seldom needed.

    reading = from_bytes(content, cp_isolation=list(ENCODINGS)).best()
    if reading is None:
        raise InvalidError("note_unreadable", field="file", path=path)
    warning = _("“%(path)s” was read as %(encoding)s. If it looks wrong, save it as UTF-8.")
    warnings.append(warning % {"path": path, "encoding": ENCODINGS[reading.encoding]})
    return str(reading)


def _text_of(content: bytes, path: str, warnings: list[str]) -> str:
    text = tidy(_decode(content, path, warnings))
    if "\0" in text:
        raise InvalidError("note_unreadable", field="file", path=path)
    text, replaced = CONTROL_CHARACTERS.subn(" ", text)
    if replaced:
        warnings.append(_("“%(path)s” had control characters, which became spaces.") % {"path": path})
    return text


def _take_own_fields(fields: list[front_matter.Field]) -> tuple[dict[str, str], list[front_matter.Field]]:
    """Returns the page's id, title and kind, as far as these fields give them, and the fields that are left."""
    own = {}
    others = []
    for field in fields:
        values = (field.values() if field.name in OWN_FIELDS else None) or []
        fits = len(values) == 1 and len(values[0]) <= LONGEST_LABEL and not CONTROL_CHARACTERS.search(values[0])
        if fits and (field.name != "kind" or values[0] in get_args(Kind)):
            own[field.name] = values[0]
        else:
            others.append(field)
    return own, others


def _title_of(path: str, warnings: list[str]) -> str:
    name = PurePosixPath(path)
    title = name.stem.strip() or name.name
    if len(title) > LONGEST_LABEL:
        warnings.append(_("The name of “%(path)s” is too long for a title, and was shortened.") % {"path": path})
    return title[:LONGEST_LABEL]


def read_note(path: str, content: bytes, warnings: list[str], in_adventure: bool) -> PageFile:
    """Returns one note. Its tags become the page's, and its other fields a passage of the GM's."""
    if len(path) > LONGEST_PATH or CONTROL_CHARACTERS.search(path):
        raise InvalidError("note_path", field="file", path=path[:LONGEST_LABEL], most=LONGEST_PATH)
    fields, text = front_matter.split(_text_of(content, path, warnings))
    tags, fields = pasting.take_tags(fields)
    own: dict[str, str] = {}
    if in_adventure:
        own, fields = _take_own_fields(fields)
    if any(field.name in front_matter.TAG_FIELDS for field in fields):
        warnings.append(_("The tags of “%(path)s” do not fit a page, so they are kept in its text.") % {"path": path})

    title = own.pop("title", None) or _title_of(path, warnings)
    body = front_matter.with_properties(fields, text)
    return PageFile.model_validate({"path": path, "title": title, "body": body, "tags": tags, **own})


def read_notes(archive: ZipFile, files: Mapping[str, ZipInfo], in_adventure: bool) -> Notes:
    """Returns the notes among a zip's files, which are given by their paths. Raises an error that names a bad one."""
    members = {path: member for path, member in files.items() if is_note(path)}
    total_size = sum(member.file_size for member in members.values())
    if len(members) > MOST_NOTES or total_size > MOST_MEGABYTES * MEGABYTE:
        raise TooLargeError("too_many_notes", field="file", most=f"{MOST_NOTES:,}", size=f"{MOST_MEGABYTES} MB")

    notes = Notes([], [])
    for path, member in members.items():
        if member.file_size > LARGEST_NOTE:
            raise too_long(path)
        notes.pages.append(read_note(path, archive.read(member), notes.warnings, in_adventure))
    return notes
