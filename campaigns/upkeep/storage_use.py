"""Measures how much a campaign stores, and finds which of its images are in use."""

import json
import re
from typing import Any

from django.db.models import Expression, Func, IntegerField, Model, QuerySet, Sum, TextField, Value
from django.db.models.functions import Cast

from campaigns.journal import markup
from campaigns.models import PageVersion
from core.models import Campaign
from core.storage import records
from core.storage.kinds import KINDS
from sheets.models import Note
from sheets.vault.models import Version

IMAGE_ID_IN_EVENTS = re.compile(r'"(?:image|portrait)": ?"([a-z0-9]{16})"')
ROW_OVERHEAD_BYTES = 200
"""A row takes about this much besides its content."""


class ByteLength(Func):
    """This database function gives the length of a column in bytes, where LENGTH would count characters."""

    function = "OCTET_LENGTH"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))", **extra)


def _as_text(json_column: str) -> Cast:
    return Cast(json_column, TextField())


def _total_bytes(rows: QuerySet[Model], *columns: str | Cast) -> int:
    """Returns about how many bytes the rows take, given the columns that hold their content."""
    row_bytes: Expression = Value(ROW_OVERHEAD_BYTES)
    for column in columns:
        row_bytes = row_bytes + ByteLength(column)
    totals = rows.aggregate(size=Sum(row_bytes, default=0))
    return int(totals["size"])


def _bytes_by_content(campaign: Campaign) -> dict[str, int]:
    images = _total_bytes(campaign.images.all(), "webp")
    sounds = campaign.sounds.aggregate(total=Sum("size", default=0))["total"]
    log = _total_bytes(campaign.entries.all(), "before", _as_text("events"), _as_text("stamps"), _as_text("dice"))
    pages = _total_bytes(campaign.pages.all(), "body", "public_body")
    page_versions = _total_bytes(PageVersion.objects.filter(page__campaign=campaign), "body")
    states = _total_bytes(campaign.records.all(), "state")
    notes = _total_bytes(Note.objects.filter(character__campaign=campaign), "text")
    character_versions = _total_bytes(Version.objects.filter(character__campaign=campaign), "file")
    return {
        "images": images,
        "sounds": sounds,
        "log": log,
        "journal": pages + page_versions,
        "states": states + notes + character_versions,
    }


def measure(campaign: Campaign) -> dict[str, int]:
    """Returns the bytes that each kind of content takes, and saves their total on the campaign."""
    sizes = _bytes_by_content(campaign)
    campaign.stored = sum(sizes.values())
    campaign.measured_at = campaign.revision
    Campaign.objects.filter(id=campaign.id).update(stored=campaign.stored, measured_at=campaign.measured_at)
    return sizes


def images_in_use(campaign: Campaign) -> set[str]:
    """Returns the ids of the images that a state, a foe in the library or a journal page shows now."""
    ruleset = campaign.game.ruleset(json.loads(campaign.house_rules_now))
    image_ids: set[str] = ruleset.images()
    for record in campaign.records.exclude(state="").iterator():
        state = records.decode(campaign.game, record.kind, record.state, record.format)
        for image_id in KINDS[record.kind].images(state):
            if image_id:
                image_ids.add(image_id)
    for body in campaign.pages.values_list("body", flat=True).iterator():
        image_ids.update(markup.IMAGE.findall(body))
    return image_ids


def images_in_history(campaign: Campaign) -> set[str]:
    """Returns the ids of the images that an old version of a page or a replay of the log would show."""
    image_ids = set()
    page_versions = PageVersion.objects.filter(page__campaign=campaign)
    for body in page_versions.values_list("body", flat=True).iterator():
        image_ids.update(markup.IMAGE.findall(body))
    entries = campaign.entries.annotate(text=_as_text("events"))
    for events_json in entries.values_list("text", flat=True).iterator():
        image_ids.update(IMAGE_ID_IN_EVENTS.findall(events_json))
    return image_ids
