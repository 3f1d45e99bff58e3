"""A whole campaign as one zip. Accounts, invitations, tokens, the webhook and unused images stay behind."""

import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.http import FileResponse
from pydantic import BaseModel

from campaigns.journal import markup
from campaigns.models import PageVersion
from campaigns.transfer import contents as saved
from campaigns.transfer import limits
from core.models import Campaign
from core.seats import Seat
from core.storage import formats, records
from core.storage.kinds import KINDS
from core.web.downloads import file_name
from core.web.problems import problem
from rules.errors import TooLargeError
from sheets.import_export import archives
from sheets.models import Note, SavedDraft


def _fields(row: object, model: type[BaseModel], **instead: Any) -> dict[str, Any]:
    return {name: getattr(row, name) for name in model.model_fields if name not in instead} | instead


class _Export:
    def __init__(self, seat: Seat) -> None:
        self.seat, self.campaign = seat, seat.campaign
        self.used_images: set[str] = set()
        # A bot is made anew, with a new token, so nobody is to be matched to it.
        people = [member.user_id for member in seat.snapshot.members if not member.user.bot]
        self.names = {user_id: seat.snapshot.names[user_id] for user_id in people}
        # What is waiting for a member from an earlier import goes on waiting for them.
        self.waiting: dict[str, str] = {}
        for former in self.campaign.former_members.all():
            self.names.setdefault(former.old_id, former.name)
            self.waiting |= dict.fromkeys([*former.characters, *former.pages], former.old_id)

    def _records(self) -> Iterator[saved.SavedRecord]:
        for record in self.campaign.records.exclude(state=""):
            state = formats.upgraded(record.kind, json.loads(record.state), record.format)
            decoded = records.state_of(self.campaign.game, record.kind, record.state, record.format)
            self.used_images.update(filter(None, KINDS[record.kind].images(decoded)))
            if state.get("reserved") and record.key in self.waiting:
                state["owner"] = self.waiting[record.key]
            yield saved.SavedRecord(key=record.key, kind=record.kind, state=state)

    def _drafts(self) -> dict[str, dict[str, Any]]:
        drafts = {}
        for former in self.campaign.former_members.exclude(draft=""):
            drafts[former.old_id] = formats.upgraded("draft", json.loads(former.draft), former.draft_format)
        for draft in SavedDraft.objects.filter(campaign=self.campaign, user__in=self.names):
            drafts[draft.user_id] = formats.upgraded("draft", json.loads(draft.state), draft.format)
        return drafts

    def head(self) -> saved.CampaignFile:
        return saved.CampaignFile(
            format=formats.current(),
            id=self.campaign.id,
            name=self.campaign.name,
            system=self.campaign.system,
            house_rules=json.loads(self.campaign.house_rules_now),
            players=self.names,
            exported_by=self.seat.user.id,
            handout=self.campaign.handout or None,
            drafts=self._drafts(),
            records=list(self._records()),
        )

    def notes(self, keys: set[str]) -> Iterator[saved.SavedNote]:
        for note in Note.objects.filter(character__campaign=self.campaign).order_by("id").iterator(chunk_size=20):
            if note.character_id in keys:
                yield saved.SavedNote(character=note.character_id, kind=note.kind, text=note.text, player=note.player)

    def pages(self, keys: set[str]) -> Iterator[saved.SavedPage]:
        for page in self.campaign.pages.order_by("changed").iterator(chunk_size=20):
            keys.add(page.id)
            self.used_images.update(markup.IMAGE.findall(page.body))
            author = page.author_id or self.waiting.get(page.id)
            yield saved.SavedPage(
                **_fields(
                    page,
                    saved.SavedPage,
                    tags=page.tags.splitlines(),
                    versions=[],
                    author=author,
                    readers=page.readers.split(),
                )
            )

    def versions(self, pages: set[str]) -> Iterator[saved.SavedVersion]:
        for version in PageVersion.objects.filter(page__campaign=self.campaign).order_by("at").iterator(chunk_size=20):
            if version.page_id in pages:
                self.used_images.update(markup.IMAGE.findall(version.body))
                yield saved.SavedVersion(**_fields(version, saved.SavedVersion, page=version.page_id))


def _entries(campaign: Campaign, used_images: set[str]) -> Iterator[saved.SavedEntry]:
    entries = campaign.entries.filter(revision__lte=campaign.revision).exclude(events=[]).defer("before")
    for entry in entries.order_by("revision").iterator(chunk_size=100):
        events = [formats.upgraded("event", each, entry.format) for each in entry.events]
        for event in events:
            used_images.update(saved.images_in(event))
        author = entry.author_id or entry.former_author or None
        yield saved.SavedEntry(**_fields(entry, saved.SavedEntry, events=events, author=author))


def _write_lines(archive: ZipFile, name: str, rows: Iterable[BaseModel]) -> None:
    with archive.open(name, "w", force_zip64=True) as lines:
        for row in rows:
            lines.write(row.model_dump_json().encode() + b"\n")


def _write_images(archive: ZipFile, campaign: Campaign, used: set[str]) -> list[saved.SavedImage]:
    """Packs the images that are in use or in the bin, and returns the list of them."""
    in_the_bin = campaign.images.exclude(binned=None).values_list("id", flat=True)
    packed = []
    for key in sorted(used.union(in_the_bin)):
        image = campaign.images.filter(id=key).first()
        if image:
            archive.writestr(saved.image_file(key), bytes(image.webp), ZIP_STORED)
            packed.append(saved.SavedImage(id=key, binned=image.binned))
    return packed


def write_campaign(seat: Seat, file: IO[bytes]) -> None:
    """Play goes on meanwhile, so each part keeps to the characters and pages that the one before it has."""
    job, pages = _Export(seat.as_gm()), set[str]()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        head = job.head()
        _write_lines(archive, saved.NOTES, job.notes({record.key for record in head.records}))
        _write_lines(archive, saved.PAGES, job.pages(pages))
        _write_lines(archive, saved.VERSIONS, job.versions(pages))
        _write_lines(archive, saved.LOG, _entries(seat.campaign, job.used_images))
        images = _write_images(archive, seat.campaign, job.used_images)
        archive.writestr(saved.HEAD, head.but(images=images).model_dump_json())


def _check_it_imports(file: IO[bytes]) -> None:
    if file.tell() > settings.LARGEST_CAMPAIGN:
        raise TooLargeError("too_large", most=f"{settings.LARGEST_CAMPAIGN // limits.MEGABYTE:,} MB")
    with archives.opened(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
        limits.head(archive, saved.HEAD)
        for name in (saved.NOTES, saved.PAGES, saved.VERSIONS, saved.LOG):
            for _ in limits.lines(archive, name):
                pass


def export(seat: Seat) -> FileResponse:
    campaign, file = seat.as_gm().campaign, TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_campaign(seat, file)
    try:
        _check_it_imports(file)
    except TooLargeError as error:
        raise TooLargeError("too_large_to_export", why=problem(error).detail) from None
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=file_name(f"{campaign.name}.zip"))
    # Or the middleware would compress it a second time, and drop its length.
    response["Content-Encoding"] = "identity"
    return response
