"""How much a campaign stores, and which of its images are in use."""

import re
from typing import Any

from django.db.models import Func, IntegerField, QuerySet, Sum, TextField, Value
from django.db.models.functions import Cast

from campaigns.journal import markup
from campaigns.models import PageVersion
from core.models import Campaign
from core.storage import records
from core.storage.kinds import KINDS
from sheets.models import Note
from sheets.vault.models import Version

IN_THE_LOG = re.compile(r'"(?:image|portrait)": ?"([a-z0-9]{16})"')
ROW = 200
"""About what a row takes besides its content, in bytes."""


class Bytes(Func):
    function, output_field = "OCTET_LENGTH", IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))", **extra)


def _size(rows: QuerySet[Any], *columns: Any) -> int:
    return int(rows.aggregate(size=Sum(sum(map(Bytes, columns), Value(ROW)), default=0))["size"])


def sizes(campaign: Campaign) -> dict[str, int]:
    of_characters = {"character__campaign": campaign}
    return {
        "images": _size(campaign.images.all(), "webp"),
        "log": _size(
            campaign.entries.all(), "before", *(Cast(name, TextField()) for name in ("events", "stamps", "dice"))
        ),
        "journal": _size(campaign.pages.all(), "body", "public_body")
        + _size(PageVersion.objects.filter(page__campaign=campaign), "body"),
        "states": _size(campaign.records.all(), "state")
        + _size(Note.objects.filter(**of_characters), "text")
        + _size(Version.objects.filter(**of_characters), "file"),
    }


def measure(campaign: Campaign) -> dict[str, int]:
    found = sizes(campaign)
    campaign.stored, campaign.measured_at = sum(found.values()), campaign.revision
    Campaign.objects.filter(id=campaign.id).update(stored=campaign.stored, measured_at=campaign.measured_at)
    return found


def images_on_show(campaign: Campaign) -> set[str]:
    """Those that a state or a page has now."""
    found: set[str | None] = set()
    for record in campaign.records.exclude(state="").iterator():
        found.update(
            KINDS[record.kind].images(records.decode_once(campaign.game, record.kind, record.state, record.format))
        )
    for body in campaign.pages.values_list("body", flat=True).iterator():
        found.update(markup.IMAGE.findall(body))
    return set(filter(None, found))


def images_in_history(campaign: Campaign) -> set[str]:
    """Those that only a replay or an old version may still want."""
    found = set()
    for body in PageVersion.objects.filter(page__campaign=campaign).values_list("body", flat=True).iterator():
        found.update(markup.IMAGE.findall(body))
    for events in campaign.entries.annotate(text=Cast("events", TextField())).values_list("text", flat=True).iterator():
        found.update(IN_THE_LOG.findall(events))
    return found
