"""A few times a day, the server empties the bins, deletes unused images and gives disk space back."""

import logging
from datetime import datetime
from threading import Event

from django.db import close_old_connections, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns.models import Image, Page, Sound
from campaigns.upkeep import deletion, storage_use
from campaigns.upkeep.bin import KEPT_FOR
from core.models import Campaign, Record
from core.storage import write_priority
from core.storage.snapshot import Snapshot
from sheets.vault.models import Offer

FIRST_RUN_SECONDS = 15 * 60
RUN_EVERY_SECONDS = 6 * 3600

VACUUM_FREE_SHARE = 0.25
"""SQLite's file is rewritten when more than this share of it is free."""
LARGEST_VACUUM_BYTES = 500 * 2**20
"""Every campaign waits while the file is rewritten. So a larger database is left to use its free space again."""

logger = logging.getLogger(__name__)


def _erase_expired_campaigns(cutoff: datetime) -> None:
    expired = Q(binned__lt=cutoff)
    half_erased = Q(binned__isnull=False, memberships=None)
    for campaign in Campaign.objects.filter(expired | half_erased).distinct():
        deletion.erase_campaign(campaign)


def _restore_images_in_use() -> None:
    """Takes out of the bin any image that is in use again, as it may be after an undo."""
    campaign_ids = Image.objects.exclude(binned=None).values("campaign")
    for campaign in Campaign.objects.filter(id__in=campaign_ids):
        used_ids = storage_use.images_in_use(campaign)
        campaign.images.filter(id__in=used_ids).exclude(binned=None).update(binned=None)


def _delete_one_by_one(rows: QuerySet[Page] | QuerySet[Image] | QuerySet[Sound]) -> set[str]:
    """Deletes the rows, letting commands go first each time. Returns the ids of the rows' campaigns."""
    campaign_ids = set()
    for row_id, campaign_id in rows.values_list("id", "campaign"):
        write_priority.give_way()
        rows.filter(id=row_id).delete()
        campaign_ids.add(campaign_id)
    return campaign_ids


def _erase_expired_characters(cutoff: datetime) -> set[str]:
    """Erases the characters that went into a bin before the cutoff, and returns the ids of their campaigns."""
    campaign_ids = set()
    with_binned_characters = Record.objects.filter(collection="bin").values("campaign")
    for campaign in Campaign.objects.filter(id__in=with_binned_characters):
        for character in Snapshot(campaign).collection("bin"):
            if character.binned < cutoff:
                deletion.erase_character(campaign, character.id)
                campaign_ids.add(campaign.id)
    return campaign_ids


def _empty_the_bins() -> set[str]:
    """Erases all whose time in a bin is over. Returns the ids of the campaigns that have lost something."""
    cutoff = timezone.now() - KEPT_FOR
    _erase_expired_campaigns(cutoff)
    _restore_images_in_use()
    campaign_ids = _delete_one_by_one(Page.objects.filter(binned__lt=cutoff))
    campaign_ids |= _delete_one_by_one(Image.objects.filter(binned__lt=cutoff))
    campaign_ids |= _delete_one_by_one(Sound.objects.filter(binned__lt=cutoff))
    campaign_ids |= _erase_expired_characters(cutoff)
    return campaign_ids


def _unused_image_ids(campaign: Campaign) -> set[str]:
    """Returns the ids of the images that nothing shows, now or in the campaign's history."""
    image_ids = set(campaign.images.values_list("id", flat=True))
    # Each search reads much of the campaign, so it is skipped when no image is left to look for.
    if image_ids:
        image_ids -= storage_use.images_in_use(campaign)
    if image_ids:
        image_ids -= storage_use.images_in_history(campaign)
    return image_ids


def _delete_long_unused_images(campaign: Campaign) -> None:
    """Notes when each image falls out of use, and deletes it once it has been unused as long as a bin keeps things."""
    unused_ids = _unused_image_ids(campaign)
    now = timezone.now()
    for image_id, unused_since in campaign.images.values_list("id", "unused_since"):
        image_row = campaign.images.filter(id=image_id)
        if image_id not in unused_ids:
            if unused_since is not None:
                image_row.update(unused_since=None)
        elif unused_since is None:
            image_row.update(unused_since=now)
        elif unused_since < now - KEPT_FOR:
            write_priority.give_way()
            image_row.delete()


def _give_space_back() -> None:
    """Shrinks SQLite's file if much of it is free. PostgreSQL looks after its own space."""
    # VACUUM cannot run inside a transaction.
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        page_size = cursor.execute("PRAGMA page_size").fetchone()[0]
        all_pages = cursor.execute("PRAGMA page_count").fetchone()[0]
        free_pages = cursor.execute("PRAGMA freelist_count").fetchone()[0]
        used_bytes = (all_pages - free_pages) * page_size
        if free_pages > all_pages * VACUUM_FREE_SHARE and used_bytes < LARGEST_VACUUM_BYTES:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def tidy() -> None:
    """Does all of the housekeeping once."""
    emptied_ids = _empty_the_bins()
    lost_something = Q(id__in=emptied_ids)
    changed_since_measured = ~Q(measured_at=F("revision"))
    has_images = Q(id__in=Image.objects.values("campaign"))
    campaigns = Campaign.objects.filter(lost_something | changed_since_measured | has_images)
    # A campaign with no members is still being imported, or is being erased.
    for campaign in campaigns.exclude(memberships=None):
        write_priority.give_way()
        _delete_long_unused_images(campaign)
        storage_use.measure(campaign)
    User.objects.filter(bot=True, memberships=None).delete()
    Offer.objects.filter(until__lt=timezone.now()).delete()
    _give_space_back()


def run(stopping: Event) -> None:
    """Does the housekeeping at intervals until `stopping` is set. The server runs this in a thread of its own."""
    wait_seconds = FIRST_RUN_SECONDS
    while not stopping.wait(wait_seconds):
        wait_seconds = RUN_EVERY_SECONDS
        try:
            tidy()
        except Exception:
            logger.exception("The housekeeping failed, and will be tried again.")
        finally:
            close_old_connections()
