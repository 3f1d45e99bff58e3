"""Writes an adventure as a zip that a person can read and edit."""

import json
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from table.adventures.contents import HEAD_FILE, Adventure, AdventureFile, PageFile

LONGEST_LINE = 120


def _on_one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _laid_out(value: Any, indent: str = "") -> str:
    """Returns JSON in which whatever fits is on one line, so that a wall does not take six."""
    one_line = _on_one_line(value)
    if len(indent + one_line) <= LONGEST_LINE or not isinstance(value, dict | list):
        return one_line
    inner = indent + "  "
    if isinstance(value, list):
        lines = [inner + _laid_out(item, inner) for item in value]
    else:
        lines = [f"{inner}{_on_one_line(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    opening, closing = one_line[0], one_line[-1]
    return opening + "\n" + ",\n".join(lines) + "\n" + indent + closing


def head_text(head: AdventureFile) -> str:
    """Returns the text of `adventure.json`, without the fields that have their defaults."""
    return _laid_out(head.model_dump(mode="json", exclude_defaults=True)) + "\n"


def page_text(page: PageFile) -> str:
    """Returns the text of a page's file. The front matter's values are written as JSON, which is also YAML."""
    front_matter = page.model_dump(mode="json", include={"id", "kind", "tags"}, exclude_defaults=True)
    if page.title != PurePosixPath(page.path).stem:
        front_matter["title"] = page.title
    lines = [f"{name}: {_on_one_line(value)}\n" for name, value in front_matter.items()]
    return "---\n" + "".join(lines) + page.properties + "---\n" + page.body


def _add(archive: ZipFile, path: str, content: str | bytes, compression: int) -> None:
    # A `ZipInfo` has a fixed date, so the same adventure always gives the same file.
    member = ZipInfo(path)
    member.external_attr = 0o644 << 16
    archive.writestr(member, content, compression)


def write(adventure: Adventure, file: IO[bytes]) -> None:
    """Writes the adventure to the file as a zip."""
    with ZipFile(file, "w") as archive:
        _add(archive, HEAD_FILE, head_text(adventure.head), ZIP_DEFLATED)
        for page in adventure.pages:
            _add(archive, page.path, page_text(page), ZIP_DEFLATED)
        for path, read in adventure.files.items():
            # Pictures and sounds are compressed already.
            _add(archive, path, read(), ZIP_STORED)
