"""Writes a whole campaign as one zip. Accounts, invitations, tokens, the webhook and unused images are left out."""

import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.db.models import Model
from django.http import FileResponse
from pydantic import BaseModel

from campaigns import sounds
from campaigns.journal import markup
from campaigns.models import PageVersion
from campaigns.transfer import contents, limits
from core.seats import Seat
from core.storage import formats, records
from core.storage.kinds import KINDS
from core.web.downloads import file_name
from core.web.problems import problem
from rules.errors import TooLargeError
from sheets.import_export import archives
from sheets.models import Note, SavedDraft

Saved = TypeVar("Saved", bound=BaseModel)


def _from_row(saved_type: type[Saved], row: Model, **overrides: Any) -> Saved:
    """Builds a part of the file from a database row. Each field that is not in `overrides` is copied by its name."""
    fields = dict(overrides)
    for name in saved_type.model_fields:
        if name not in overrides:
            fields[name] = getattr(row, name)
    return saved_type(**fields)


def write_json_lines(archive: ZipFile, path: str, items: Iterable[BaseModel]) -> None:
    """Adds a file to the zip that has the JSON of one item on each line."""
    with archive.open(path, "w", force_zip64=True) as file:
        for item in items:
            file.write(item.model_dump_json().encode() + b"\n")


class _Exporter:
    """Reads a campaign part by part, and notes what each part holds for the sake of the later ones.

    Play goes on during an export. So notes and versions are kept only for the characters and pages already read.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.campaign = seat.campaign
        self.record_keys: set[str] = set()
        self.page_ids: set[str] = set()
        self.used_image_ids: set[str] = seat.snapshot.ruleset.images()

        self.member_names: dict[str, str] = {}
        for member in seat.snapshot.members:
            # A bot has to be made again with a new token, so nobody will be matched to it.
            if not member.user.bot:
                self.member_names[member.user_id] = seat.snapshot.names[member.user_id]

        # A character or a page that waits for a member of an earlier import goes on waiting for them.
        self.former_owners: dict[str, str] = {}
        for former in self.campaign.former_members.all():
            self.member_names.setdefault(former.old_id, former.name)
            for character_or_page_id in [*former.characters, *former.pages]:
                self.former_owners[character_or_page_id] = former.old_id

    def _records(self) -> Iterator[contents.SavedRecord]:
        for record in self.campaign.records.exclude(state=""):
            if KINDS[record.kind].for_file:
                continue
            self.record_keys.add(record.key)
            state_json = formats.upgraded(record.kind, json.loads(record.state), record.format)
            state = records.decode(self.campaign.game, record.kind, record.state, record.format)
            for image_id in KINDS[record.kind].images(state):
                if image_id:
                    self.used_image_ids.add(image_id)
            if state_json.get("reserved") and record.key in self.former_owners:
                state_json["owner"] = self.former_owners[record.key]
            yield contents.SavedRecord(key=record.key, kind=record.kind, state=state_json)

    def _records_made_for_file(self) -> Iterator[contents.SavedRecord]:
        for kind in KINDS.values():
            if kind.for_file is None:
                continue
            for state in kind.for_file(self.seat.stored):
                self.used_image_ids.update(filter(None, kind.images(state)))
                state_json = state.model_dump(mode="json", exclude_defaults=True)
                yield contents.SavedRecord(key=state.id, kind=kind.name, state=state_json)

    def _drafts(self) -> dict[str, dict[str, Any]]:
        """Returns each unfinished character, by the id of the member or former member who is making it."""
        drafts = {}
        for former in self.campaign.former_members.exclude(draft=""):
            drafts[former.old_id] = formats.upgraded("draft", json.loads(former.draft), former.draft_format)
        for draft in SavedDraft.objects.filter(campaign=self.campaign, user__in=self.member_names):
            drafts[draft.user_id] = formats.upgraded("draft", json.loads(draft.state), draft.format)
        return drafts

    def head(self) -> contents.CampaignFile:
        """Returns `campaign.json` without its lists of images and sounds, which are known only at the end."""
        return contents.CampaignFile(
            format=formats.current_version(),
            id=self.campaign.id,
            name=self.campaign.name,
            system=self.campaign.system,
            house_rules=json.loads(self.campaign.house_rules_now),
            players=self.member_names,
            exported_by=self.seat.user.id,
            handout=self.campaign.handout or None,
            drafts=self._drafts(),
            revision=self.campaign.revision,
            records=[*self._records(), *self._records_made_for_file()],
        )

    def notes(self) -> Iterator[contents.SavedNote]:
        notes = Note.objects.filter(character__campaign=self.campaign).order_by("id")
        for note in notes.iterator(chunk_size=20):
            if note.character_id in self.record_keys:
                yield _from_row(contents.SavedNote, note, character=note.character_id)

    def pages(self) -> Iterator[contents.SavedPage]:
        for page in self.campaign.pages.order_by("changed").iterator(chunk_size=20):
            self.page_ids.add(page.id)
            self.used_image_ids.update(markup.IMAGE.findall(page.body))
            yield _from_row(
                contents.SavedPage,
                page,
                tags=page.tags.splitlines(),
                versions=[],
                author=page.author_id or self.former_owners.get(page.id),
                readers=page.readers.split(),
            )

    def versions(self) -> Iterator[contents.SavedVersion]:
        versions = PageVersion.objects.filter(page__campaign=self.campaign).order_by("at")
        for version in versions.iterator(chunk_size=20):
            if version.page_id in self.page_ids:
                self.used_image_ids.update(markup.IMAGE.findall(version.body))
                yield _from_row(contents.SavedVersion, version, page=version.page_id)

    def entries(self) -> Iterator[contents.SavedEntry]:
        """Yields the log as it was when the export began."""
        entries = self.campaign.entries.filter(revision__lte=self.campaign.revision).exclude(events=[])
        for entry in entries.defer("before").order_by("revision").iterator(chunk_size=100):
            events = [formats.upgraded("event", event, entry.format) for event in entry.events]
            for event in events:
                self.used_image_ids.update(contents.images_in(event))
            author_id = entry.author_id or entry.former_author or None
            yield _from_row(contents.SavedEntry, entry, events=events, author=author_id)

    def write_images(self, archive: ZipFile) -> list[contents.SavedImage]:
        """Packs the images that the other parts use and those in the bin, and returns the list of them."""
        binned_ids = self.campaign.images.exclude(binned=None).values_list("id", flat=True)
        packed_images = []
        for image_id in sorted(self.used_image_ids.union(binned_ids)):
            image = self.campaign.images.filter(id=image_id).first()
            if image:
                # WebP is already compressed.
                archive.writestr(contents.image_file(image_id), bytes(image.webp), ZIP_STORED)
                packed_images.append(contents.SavedImage(id=image_id, name=image.name, binned=image.binned))
        return packed_images

    def write_sounds(self, archive: ZipFile) -> list[contents.SavedSound]:
        """Packs every sound, and returns the list of them."""
        packed_sounds = []
        for sound in self.campaign.sounds.order_by("name"):
            saved = _from_row(contents.SavedSound, sound)
            # Most sounds are compressed already, and a file that is named by a `ZipInfo` is stored as it is.
            with archive.open(ZipInfo(saved.path), "w") as file:
                file.writelines(sounds.read(sound))
            packed_sounds.append(saved)
        return packed_sounds


def write_campaign(seat: Seat, file: IO[bytes]) -> None:
    """Writes the campaign to the file as a zip. Raises ForbiddenError unless the seat is a GM's."""
    exporter = _Exporter(seat.require_gm())
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        head = exporter.head()
        write_json_lines(archive, contents.NOTES_FILE, exporter.notes())
        write_json_lines(archive, contents.PAGES_FILE, exporter.pages())
        write_json_lines(archive, contents.VERSIONS_FILE, exporter.versions())
        write_json_lines(archive, contents.LOG_FILE, exporter.entries())
        images = exporter.write_images(archive)
        packed_sounds = exporter.write_sounds(archive)
        archive.writestr(contents.HEAD_FILE, head.but(images=images, sounds=packed_sounds).model_dump_json())


def _check_within_import_limits(file: IO[bytes]) -> None:
    """Reads a zip that has just been written, as an import would. Raises TooLargeError if it passes any limit."""
    if file.tell() > settings.LARGEST_CAMPAIGN:
        raise TooLargeError("too_large", most=f"{settings.LARGEST_CAMPAIGN // limits.MEGABYTE:,} MB")
    with archives.open_zip(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
        limits.read_head(archive, contents.HEAD_FILE)
        for path in (contents.NOTES_FILE, contents.PAGES_FILE, contents.VERSIONS_FILE, contents.LOG_FILE):
            for _line in limits.read_lines(archive, path):
                pass


def zip_response(file: IO[bytes], name: str) -> FileResponse:
    """Returns a response that downloads the zip under this name, and then closes it."""
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=file_name(f"{name}.zip"))
    # Without this, the middleware would compress the zip a second time, and drop its length.
    response["Content-Encoding"] = "identity"
    return response


def export(seat: Seat) -> FileResponse:
    """Returns the GM's campaign as a download. Raises TooLargeError if the file could not be imported again."""
    campaign = seat.require_gm().campaign
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_campaign(seat, file)
    try:
        _check_within_import_limits(file)
    except TooLargeError as error:
        raise TooLargeError("too_large_to_export", why=problem(error).detail) from None
    return zip_response(file, campaign.name)
