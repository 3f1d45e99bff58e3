"""A whole campaign as one zip. Accounts, invitations, tokens and the webhook stay behind."""

import json
from collections.abc import Iterator
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.http import FileResponse

from campaigns import formats
from campaigns.downloads import file_name
from campaigns.models import Campaign, Page
from campaigns.seats import Seat
from sheets.exchange import campaign_file as saved
from sheets.models import Note


def _page(page: Page) -> saved.SavedPage:
    versions = [saved.SavedVersion.model_validate(each, from_attributes=True) for each in page.versions.order_by("at")]
    plain = {name: getattr(page, name) for name in saved.SavedPage.model_fields}
    return saved.SavedPage.model_validate(plain | {"tags": page.tags.splitlines(), "versions": versions})


def _head(seat: Seat) -> saved.CampaignFile:
    campaign = seat.campaign
    records = [
        {"key": each.key, "kind": each.kind, "state": formats.upgraded(each.kind, json.loads(each.state), each.format)}
        for each in campaign.records.exclude(state="")
    ]
    written = Note.objects.filter(character__key__in=[each["key"] for each in records]).order_by("id")
    return saved.CampaignFile(
        format=formats.current(),
        id=campaign.id,
        name=campaign.name,
        system=campaign.system,
        house_rules=json.loads(campaign.house_rules_now),
        players=seat.snapshot.players,
        records=records,
        notes=list(written.values("character", "kind", "text")),
        pages=[_page(page) for page in campaign.pages.order_by("changed")],
    )


def _entries(campaign: Campaign) -> Iterator[saved.SavedEntry]:
    entries = campaign.entries.filter(revision__lte=campaign.revision).exclude(events=[]).defer("before")
    for entry in entries.order_by("revision").iterator():
        plain = {name: getattr(entry, name) for name in saved.SavedEntry.model_fields}
        events = [formats.upgraded("event", each, entry.format) for each in entry.events]
        yield saved.SavedEntry.model_validate(plain | {"events": events})


def export(seat: Seat) -> FileResponse:
    campaign, file = seat.as_gm().campaign, TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(saved.HEAD, _head(seat).model_dump_json())
        with archive.open(saved.LOG, "w") as lines:
            for entry in _entries(campaign):
                lines.write(entry.model_dump_json().encode() + b"\n")
        for image in campaign.images.iterator(chunk_size=10):
            archive.writestr(f"{saved.IMAGES}{image.id}.webp", bytes(image.webp), ZIP_STORED)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=file_name(f"{campaign.name}.zip"))
