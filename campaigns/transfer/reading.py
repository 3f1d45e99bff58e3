"""Reads a campaign's file, of any format, a piece at a time. All gets a new id, so it can stand beside its original."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TypeVar
from zipfile import ZipFile

from django.conf import settings
from pydantic import BaseModel, ValidationError

from accounts.keys import new_id
from campaigns.membership.former_members import has_namesake
from campaigns.transfer import contents as saved
from campaigns.transfer import limits
from core.markup import passages
from core.storage import formats
from rules.errors import InvalidError

M = TypeVar("M", bound=BaseModel)

ID = re.compile(rb"(?<![a-z0-9])[a-z2-9]{16}(?![a-z0-9])")
PICTURE = re.compile(rf"{saved.IMAGES}(\w{{16}})\.webp")
LONGEST_PLACE = 200
"""An unknown field's name is quoted in the refusal, and may be of any length."""


class _Format(BaseModel):
    format: int


def _parse(model: type[M], content: bytes, place: str) -> M:
    """Reads one piece of the file. A refusal names the piece and the field, for someone who has edited it."""
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        path = error.errors(include_input=False)[0]["loc"]
        if path:
            place += " " + ".".join(str(step) for step in path)
        raise InvalidError("damaged_campaign", field="file", why=place[:LONGEST_PLACE]) from None


def _parts(archive: ZipFile) -> dict[str, str]:
    """The zip's members by their path from `campaign.json`. A file that was unzipped and zipped again has a folder."""
    names = {name.replace("\\", "/"): name for name in archive.namelist()}
    heads = [path for path in names if path.rpartition("/")[2] == saved.HEAD]
    if len(heads) != 1:
        raise InvalidError("not_a_campaign", field="file")
    folder = heads[0].removesuffix(saved.HEAD)
    return {path.removeprefix(folder): name for path, name in names.items()}


class Source:
    def __init__(self, archive: ZipFile, importer_id: str) -> None:
        self.archive, self.parts = archive, _parts(archive)
        content = limits.head(archive, self.parts[saved.HEAD])
        formats.check_readable(_parse(_Format, content, saved.HEAD).format)
        self.head = _parse(saved.CampaignFile, content, saved.HEAD)
        self.pictures = {found[1]: name for part, name in self.parts.items() if (found := PICTURE.fullmatch(part))}
        old_ids = [self.head.id, *self.pictures, *(record.key for record in self.head.records)]
        old_ids += [page.id for page in self.head.pages]
        old_ids += [page.id for page in self._lines(saved.PAGES, saved.SavedPage)]
        old_ids += [version.id for version in self._lines(saved.VERSIONS, saved.SavedVersion) if version.id]
        # People get new ids too. Nothing is anyone's until the GM says so, even if their account is on this server.
        old_ids += self.head.players
        self.ids = {key: new_id() for key in old_ids}
        # The importer is taken to be the exporter, unless the file knows them as another member.
        own_id = importer_id if importer_id in self.head.players else self.head.exported_by
        if own_id:
            self.ids[own_id] = importer_id

    def _part(self, name: str) -> str:
        if name not in self.parts:
            raise InvalidError("campaign_part_missing", field="file", file=name)
        return self.parts[name]

    def _lines(self, name: str, model: type[M]) -> Iterator[M]:
        if self.head.format > 1:
            for number, line in enumerate(limits.lines(self.archive, self._part(name)), start=1):
                yield _parse(model, line, f"{name}:{number}")

    def _with_new_ids(self, text: bytes) -> bytes:
        return ID.sub(lambda found: self.ids.get(old := found[0].decode(), old).encode(), text)

    def _renamed(self, part: M) -> M:
        return part.model_validate_json(self._with_new_ids(part.model_dump_json(exclude={"versions"}).encode()))

    def records(self) -> Iterator[saved.SavedRecord]:
        return map(self._renamed, self.head.records)

    def notes(self) -> Iterator[saved.SavedNote]:
        return map(self._renamed, chain(self.head.notes, self._lines(saved.NOTES, saved.SavedNote)))

    def pages(self) -> Iterator[saved.SavedPage]:
        for page in self.head.pages:
            # Format 1 names only the author of each version.
            first = page.versions[0].author_name if page.versions else None
            authors = [key for key, name in self.head.players.items() if name == first]
            author = None
            if first and len(authors) == 1 and not has_namesake(first, self.head.players.values()):
                author = authors[0]
            yield self._renamed(page.but(author=author))
        yield from map(self._renamed, self._lines(saved.PAGES, saved.SavedPage))

    def versions(self) -> Iterator[saved.SavedVersion]:
        for page in self.head.pages:
            for inline in page.versions:
                version = saved.SavedVersion(**dict(inline))
                withdrawn = bool(passages.since_hidden(passages.public(version.body), page.body))
                yield self._renamed(version.but(page=page.id, withdrawn=withdrawn))
        yield from map(self._renamed, self._lines(saved.VERSIONS, saved.SavedVersion))

    def entries(self) -> Iterator[saved.SavedEntry]:
        for number, line in enumerate(limits.lines(self.archive, self._part(saved.LOG)), start=1):
            yield _parse(saved.SavedEntry, self._with_new_ids(line), f"{saved.LOG}:{number}")

    def images(self) -> Iterator[tuple[str, bytes]]:
        for key, name in self.pictures.items():
            yield self.ids[key], limits.whole(self.archive, name, settings.LARGEST_IMAGE // limits.MEGABYTE)
