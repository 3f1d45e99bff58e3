"""Reads an adventure's zip, or any zip of Markdown notes. The file may come from a stranger."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from django.conf import settings

from campaigns.transfer import contents as campaign_file
from campaigns.transfer import limits
from core.web.bodies import parsed_json
from rules.core.base import LONGEST_LABEL, Lenient
from rules.errors import InvalidError, RuleError
from sheets.import_export import archives
from table.adventures.contents import FORMAT, HEAD_FILE, Adventure, AdventureFile
from table.adventures.faults import checking
from table.adventures.notes.reading import is_note, read_notes
from table.adventures.notes.zip_names import list_files

OUTSIDE_ITS_FOLDER = re.compile(r"^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)")
DEEPEST = 20


class Opened(NamedTuple):
    """This is an adventure whose zip is open, with what the GM should know about how it was read."""

    adventure: Adventure
    warnings: list[str]


class _FormatNumber(Lenient):
    """Reads only the format's number, so that a newer file is refused as newer and not as damaged."""

    format: int


def title_from(file_name: str) -> str:
    """Returns the title of a folder of notes, which is the name of its zip."""
    stem = PurePosixPath(file_name).stem
    return "".join(letter for letter in stem if letter.isprintable()).strip()[:LONGEST_LABEL] or "…"


def _read_head(archive: ZipFile, member: ZipInfo) -> AdventureFile:
    text = limits.read_head(archive, member.filename)
    with checking(HEAD_FILE):
        fields = parsed_json(text, DEEPEST)
        format_number = _FormatNumber.model_validate(fields).format
    if format_number > FORMAT:
        raise RuleError("newer_format")
    with checking(HEAD_FILE):
        return AdventureFile.model_validate(fields)


def _head_path(files: dict[str, ZipInfo]) -> str | None:
    """Returns the path of `adventure.json`. A zip that was made of the adventure's folder has it one level down."""
    paths = [path for path in files if PurePosixPath(path).name == HEAD_FILE]
    if len(paths) > 1:
        raise InvalidError("adventure_id_twice", field="file", name=HEAD_FILE)
    return paths[0] if paths else None


def _read(archive: ZipFile, title: str) -> Opened:
    for name in archive.namelist():
        if OUTSIDE_ITS_FOLDER.search(name):
            raise InvalidError("adventure_bad_path", field="file", name=name[:LONGEST_LABEL])
    files, warnings = list_files(archive)
    head_path = _head_path(files)
    if head_path:
        head = _read_head(archive, files.pop(head_path))
        folder = head_path.removesuffix(HEAD_FILE)
        files = {path.removeprefix(folder): member for path, member in files.items()}
    else:
        head = AdventureFile(format=FORMAT, title=title)

    pages, note_warnings = read_notes(archive, files, in_adventure=head_path is not None)
    if not head_path and not pages:
        is_campaign = any(PurePosixPath(path).name == campaign_file.HEAD_FILE for path in files)
        raise InvalidError("campaign_not_adventure" if is_campaign else "not_an_adventure", field="file")

    most_megabytes = settings.LARGEST_MAP // limits.MEGABYTE
    readers = {}
    for path, member in files.items():
        if not is_note(path):
            readers[path] = partial(limits.read_whole, archive, member.filename, most_megabytes)
    return Opened(Adventure(head, pages, readers), [*warnings, *note_warnings])


@contextmanager
def open_adventure(file: IO[bytes], title: str) -> Iterator[Opened]:
    """Opens a zip as an adventure, whose pictures and sounds can be read until the block ends.

    `title` is for a folder of notes, which has none of its own.
    """
    with archives.open_zip(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
        yield _read(archive, title)
