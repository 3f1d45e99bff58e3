"""What the server does by itself, a few times a day: emptying bins, collecting images, and giving space back."""

import logging
import time
from threading import Event

from django.db import close_old_connections, connection
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import Tally, User
from campaigns.models import Image, Page
from campaigns.upkeep import deletion, storage_use
from campaigns.upkeep.bin import KEPT_FOR
from core.models import Campaign, Record
from core.storage import write_priority
from core.storage.snapshot import Snapshot
from sheets.vault.models import Offer

FIRST_LOOK_SECONDS = 15 * 60
LOOK_EVERY_SECONDS = 6 * 3600
LARGEST_REWRITTEN = 500 * 2**20
"""Every table waits while SQLite's file is rewritten. A larger one uses its free space again instead."""

logger = logging.getLogger(__name__)


def _empty_the_bins() -> set[str]:
    """Returns the campaigns that have lost something."""
    due = timezone.now() - KEPT_FOR
    for campaign in Campaign.objects.filter(Q(binned__lt=due) | Q(binned__isnull=False, memberships=None)).distinct():
        deletion.erase(campaign)
    # An undo may have put an image back on show.
    for campaign in Campaign.objects.filter(id__in=Image.objects.exclude(binned=None).values("campaign")):
        campaign.images.filter(id__in=storage_use.images_on_show(campaign)).exclude(binned=None).update(binned=None)
    touched = set()
    for rows in (Page.objects.filter(binned__lt=due), Image.objects.filter(binned__lt=due)):
        for key, campaign_id in rows.values_list("id", "campaign"):
            write_priority.give_way()
            rows.filter(id=key).delete()
            touched.add(campaign_id)
    for campaign in Campaign.objects.filter(id__in=Record.objects.filter(collection="bin").values("campaign")):
        for character in Snapshot(campaign).collection("bin"):
            if character.binned < due:
                deletion.erase_character(campaign, character.id)
                touched.add(campaign.id)
    return touched


def _collect_images(campaign: Campaign) -> None:
    """One goes when it has been found unused for as long as the bin keeps things."""
    unused = set(campaign.images.values_list("id", flat=True))
    for used in (storage_use.images_on_show, storage_use.images_in_history):
        unused -= used(campaign) if unused else set()
    now = timezone.now()
    for key, since in campaign.images.values_list("id", "unused_since"):
        image = campaign.images.filter(id=key)
        if (key in unused) != (since is not None):
            image.update(unused_since=now if key in unused else None)
        elif since and since < now - KEPT_FOR:
            write_priority.give_way()
            image.delete()


def _give_space_back() -> None:
    """PostgreSQL sees to its own."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        size, pages, free = (
            cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_size", "page_count", "freelist_count")
        )
        if 4 * free > pages and (pages - free) * size < LARGEST_REWRITTEN:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def tidy() -> None:
    with_images = Q(id__in=Image.objects.values("campaign"))
    changed = Q(id__in=_empty_the_bins()) | ~Q(measured_at=F("revision")) | with_images
    for campaign in Campaign.objects.filter(changed).exclude(memberships=None):
        write_priority.give_way()
        _collect_images(campaign)
        storage_use.measure(campaign)
    User.objects.filter(bot=True, memberships=None).delete()
    Offer.objects.filter(until__lt=timezone.now()).delete()
    Tally.objects.filter(until__lt=time.time()).delete()
    _give_space_back()


def run(stopping: Event) -> None:
    wait = FIRST_LOOK_SECONDS
    while not stopping.wait(wait):
        wait = LOOK_EVERY_SECONDS
        try:
            tidy()
        except Exception:
            logger.exception("The housekeeping failed, and will be tried again.")
        finally:
            close_old_connections()
