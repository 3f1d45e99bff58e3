"""Reads an exported campaign of any format, a piece at a time.

Everything in it gets a new id as it is read, so that the copy can stand beside its original on the same server.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar
from zipfile import ZipFile

from django.conf import settings
from pydantic import BaseModel, ValidationError

from accounts.keys import new_id
from campaigns.membership.former_members import has_namesake
from campaigns.transfer import contents, limits
from core.markup import passages
from core.storage import formats
from rules.core.base import Lenient
from rules.errors import InvalidError

Piece = TypeVar("Piece", bound=BaseModel)

POSSIBLE_ID = re.compile(rb"(?<![a-z0-9])[a-z2-9]{16}(?![a-z0-9])")
IMAGE_PATH = re.compile(rf"{contents.IMAGES_FOLDER}(\w{{16}})\.webp")
LONGEST_LOCATION = 200
"""A refusal quotes the name of an unknown field, which may be of any length."""


class _FormatNumber(Lenient):
    """Reads only the head's format number, so that a newer file is refused as newer and not as damaged."""

    format: int


def _parse(model: type[Piece], json_text: bytes, location: str) -> Piece:
    """Validates one piece of the file. A refusal names its location and the field, for someone who has edited it."""
    try:
        return model.model_validate_json(json_text)
    except ValidationError as error:
        field_path = error.errors(include_input=False)[0]["loc"]
        if field_path:
            location += " " + ".".join(str(step) for step in field_path)
        raise InvalidError("damaged_campaign", field="file", why=location[:LONGEST_LOCATION]) from None


def _zip_names_by_path(archive: ZipFile) -> dict[str, str]:
    """Maps each file's path from `campaign.json` to its name in the zip. Raises InvalidError without one such head.

    The two differ in an export that was unzipped and zipped again, which may have a folder and Windows's backslashes.
    """
    zip_names = {name.replace("\\", "/"): name for name in archive.namelist()}
    head_paths = [path for path in zip_names if path.split("/")[-1] == contents.HEAD_FILE]
    if len(head_paths) != 1:
        raise InvalidError("not_a_campaign", field="file")
    folder = head_paths[0].removesuffix(contents.HEAD_FILE)
    return {path.removeprefix(folder): name for path, name in zip_names.items()}


class CampaignReader:
    """Reads an exported campaign. `head` keeps the file's old ids, and all that the methods yield has the new ones."""

    def __init__(self, archive: ZipFile, importer_id: str) -> None:
        self.archive = archive
        self.zip_names = _zip_names_by_path(archive)
        self.head = self._read_head()
        self.image_paths = self._find_images()
        self.new_ids = self._make_new_ids(importer_id)

    def _read_head(self) -> contents.CampaignFile:
        head_json = limits.read_head(self.archive, self.zip_names[contents.HEAD_FILE])
        format_number = _parse(_FormatNumber, head_json, contents.HEAD_FILE).format
        formats.check_readable(format_number)
        return _parse(contents.CampaignFile, head_json, contents.HEAD_FILE)

    def _find_images(self) -> dict[str, str]:
        """Returns each image's name in the zip, by its old id."""
        image_paths = {}
        for path, zip_name in self.zip_names.items():
            match = IMAGE_PATH.fullmatch(path)
            if match:
                image_paths[match[1]] = zip_name
        return image_paths

    def _make_new_ids(self, importer_id: str) -> dict[str, str]:
        """Returns a new id for each old id in the file."""
        old_ids = [self.head.id, *self.image_paths]
        old_ids += [sound.id for sound in self.head.sounds]
        old_ids += [record.key for record in self.head.records]
        old_ids += [page.id for page in self.head.pages]
        old_ids += [page.id for page in self._parse_lines(contents.PAGES_FILE, contents.SavedPage)]
        for version in self._parse_lines(contents.VERSIONS_FILE, contents.SavedVersion):
            if version.id:
                old_ids.append(version.id)
        # People get new ids too. Nothing is anyone's until the GM says so, even if their account is on this server.
        old_ids += self.head.players
        new_ids = {old_id: new_id() for old_id in old_ids}

        # The importer is taken to be the exporter, unless the file knows them as another member.
        if importer_id in self.head.players:
            new_ids[importer_id] = importer_id
        elif self.head.exported_by:
            new_ids[self.head.exported_by] = importer_id
        return new_ids

    def _numbered_lines(self, path: str) -> Iterator[tuple[int, bytes]]:
        """Returns a file's lines with their numbers. Raises InvalidError if the zip lacks the file."""
        if path not in self.zip_names:
            raise InvalidError("campaign_part_missing", field="file", file=path)
        return enumerate(limits.read_lines(self.archive, self.zip_names[path]), start=1)

    def _parse_lines(self, path: str, model: type[Piece]) -> Iterator[Piece]:
        """Yields the notes, pages or versions in their own file, with their old ids. Format 1 has no such files."""
        if self.head.format == 1:
            return
        for number, line in self._numbered_lines(path):
            yield _parse(model, line, f"{path}:{number}")

    def _replace_ids(self, json_text: bytes) -> bytes:
        """Replaces the old ids wherever they stand, even in the middle of a page's text."""

        def replacement(match: re.Match[bytes]) -> bytes:
            word = match[0].decode()
            return self.new_ids.get(word, word).encode()

        return POSSIBLE_ID.sub(replacement, json_text)

    def house_rules(self) -> dict[str, Any]:
        """Returns the house rules in today's format, with the new ids of their foes' pictures."""
        rules = formats.upgraded("house_rules", self.head.house_rules, self.head.format)
        renamed: dict[str, Any] = json.loads(self._replace_ids(json.dumps(rules, ensure_ascii=False).encode()))
        return renamed

    def _with_new_ids(self, piece: Piece) -> Piece:
        # The versions inside a page of format 1 are left out, because `versions` yields them one at a time.
        json_text = piece.model_dump_json(exclude={"versions"}).encode()
        return piece.model_validate_json(self._replace_ids(json_text))

    def _guess_author(self, page: contents.SavedPage) -> str | None:
        """Returns the old id of whoever began a page of format 1, which has only names, or None if that is unclear."""
        if not page.versions:
            return None
        author_name = page.versions[0].author_name
        if not author_name or has_namesake(author_name, self.head.players.values()):
            return None
        member_ids = [member_id for member_id, name in self.head.players.items() if name == author_name]
        if len(member_ids) != 1:
            return None
        return member_ids[0]

    def records(self) -> Iterator[contents.SavedRecord]:
        for record in self.head.records:
            yield self._with_new_ids(record)

    def notes(self) -> Iterator[contents.SavedNote]:
        for note in self.head.notes:
            yield self._with_new_ids(note)
        for note in self._parse_lines(contents.NOTES_FILE, contents.SavedNote):
            yield self._with_new_ids(note)

    def pages(self) -> Iterator[contents.SavedPage]:
        for page in self.head.pages:
            yield self._with_new_ids(page.but(author=self._guess_author(page)))
        for page in self._parse_lines(contents.PAGES_FILE, contents.SavedPage):
            yield self._with_new_ids(page)

    def versions(self) -> Iterator[contents.SavedVersion]:
        for page in self.head.pages:
            for inline_version in page.versions:
                version = contents.SavedVersion(**dict(inline_version))
                # A version is withdrawn from players if it shows them a passage that the page has since made secret.
                now_secret = passages.lines_hidden_since(passages.without_secrets(version.body), page.body)
                yield self._with_new_ids(version.but(page=page.id, withdrawn=bool(now_secret)))
        for version in self._parse_lines(contents.VERSIONS_FILE, contents.SavedVersion):
            yield self._with_new_ids(version)

    def entries(self) -> Iterator[contents.SavedEntry]:
        for number, line in self._numbered_lines(contents.LOG_FILE):
            yield _parse(contents.SavedEntry, self._replace_ids(line), f"{contents.LOG_FILE}:{number}")

    def images(self) -> Iterator[tuple[str, bytes]]:
        """Yields each image's new id and its content."""
        most_megabytes = settings.LARGEST_IMAGE // limits.MEGABYTE
        for old_id, zip_name in self.image_paths.items():
            yield self.new_ids[old_id], limits.read_whole(self.archive, zip_name, most_megabytes)

    def sounds(self) -> Iterator[tuple[contents.SavedSound, bytes]]:
        """Yields each sound with its content. Raises InvalidError if the zip lacks one."""
        most_megabytes = settings.LARGEST_SOUND // limits.MEGABYTE
        for saved in self.head.sounds:
            if saved.path not in self.zip_names:
                raise InvalidError("campaign_part_missing", field="file", file=saved.path)
            yield self._with_new_ids(saved), limits.read_whole(self.archive, self.zip_names[saved.path], most_megabytes)
