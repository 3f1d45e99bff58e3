"""Makes a new campaign from an exported one.

The campaign is saved in many short transactions, so that other campaigns play on. It has no members until the last
transaction gives it a GM, so nobody sees it half made.
"""

from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import IO

from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns import queries, sounds
from campaigns.journal import link_index, log_mentions, old_front_matter, old_pages, old_results
from campaigns.membership import new_campaigns
from campaigns.models import FormerMember, Image, Page, PageVersion, SoundPiece
from campaigns.transfer import limits
from campaigns.transfer.reading import CampaignReader
from campaigns.transfer.rows import RowBuilder, SizedRow
from campaigns.upkeep import deletion, storage_use
from core.models import Campaign, Entry, Membership, Record, Role
from core.seats import Seat
from core.storage import quotas, undone_reveals, write_priority
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from core.storage.writes import Retry, run_write
from rules.characters import GM
from rules.core.events import Event
from rules.errors import InvalidError
from sheets.import_export import archives
from sheets.models import Note, SavedDraft

BATCH_BYTES = 50_000
ROW_OVERHEAD_BYTES = 1000
"""Each row counts for this much besides its content, which also keeps a batch of small rows short."""

ABANDONED_AFTER = timedelta(days=1)
"""An import that is still unfinished after this long was cut off by a server that stopped."""

DAMAGED_FILE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RuntimeError, IntegrityError)
"""A file that was edited by hand can cause any of these."""


def _batches(sized_rows: Iterator[SizedRow]) -> Iterator[list[Model]]:
    batch = []
    batch_bytes = 0
    for row, size in sized_rows:
        batch.append(row)
        batch_bytes += size + ROW_OVERHEAD_BYTES
        if batch_bytes > BATCH_BYTES:
            yield batch
            batch = []
            batch_bytes = 0
    if batch:
        yield batch


def _store(model: type[Model], sized_rows: Iterator[SizedRow]) -> None:
    """Saves rows a batch at a time, and lets other campaigns' commands go before each batch."""
    for batch in _batches(sized_rows):
        write_priority.give_way()
        model._default_manager.bulk_create(batch)


def _check_states_can_be_shown(campaign: Campaign) -> None:
    """Builds the GM's views once. In an edited file, each state may be valid and still name one that is missing."""
    snapshot = Snapshot(campaign)
    for collection in ("party", "npcs", "archive"):
        queries.collection_summaries(snapshot, collection, GM)
    for encounter in [*snapshot.collection("encounters"), *snapshot.collection("closed")]:
        queries.encounter_view(snapshot, encounter.id, GM)
    card_table = snapshot.game.card_table
    if card_table:
        card_table.show(snapshot.at_the_cards(GM))
    for kind in KINDS.values():
        if kind.check_imported:
            kind.check_imported(snapshot)


def _store_sounds(builder: RowBuilder) -> None:
    """Saves the sounds, each of which is checked as an upload is."""
    for saved, content in builder.reader.sounds():
        file = BytesIO(content)
        sound = sounds.checked(builder.campaign, saved.name, file)
        sound.id = saved.id
        sound.binned = saved.binned
        sound.save(force_insert=True)
        _store(SoundPiece, (SizedRow(piece, len(piece.content)) for piece in sounds.pieces_of(sound, file)))


def _store_campaign(builder: RowBuilder) -> None:
    """Saves the campaign and all its content, but gives it no members."""
    campaign = builder.campaign
    campaign.save(force_insert=True)
    _store(Record, builder.record_rows())
    _check_states_can_be_shown(campaign)
    _store(Note, builder.note_rows())
    _store(SavedDraft, builder.draft_rows())
    _store(Image, builder.image_rows())
    _store_sounds(builder)

    _store(Page, builder.page_rows())
    _store(PageVersion, builder.version_rows())
    if builder.head.format <= old_pages.LAST_FORMAT_WITH_OPEN_LINKS:
        # A link that leads nowhere is now blanked for players, which must not hide words that they wrote themselves.
        old_pages.keep_words_of_players_links(campaign, builder.player_page_ids)
    # A file's format does not say whether it is from before front matter was hidden.
    old_front_matter.hide(campaign.pages.exclude(id__in=builder.player_page_ids))
    link_index.add_all(campaign.pages.all())

    _store(Entry, builder.entry_rows())
    # An older log may still tell players of pages that have become secret, and of reveals that were undone.
    log_mentions.update_for_all_pages(campaign.entries.all(), campaign.pages.all())
    undone_reveals.take_back_old_reveals(campaign.entries.all())
    if builder.head.format <= old_results.LAST_FORMAT_WITH_LOOSE_RESULTS:
        old_results.withdraw(campaign.entries.all(), campaign.pages.all())
    _store(FormerMember, builder.former_member_rows())


@transaction.atomic
def _make_importer_gm(builder: RowBuilder, retry: Retry | None) -> Campaign:
    """Finishes the import and returns its campaign. If another copy of the request finished first, returns that one."""
    campaign = builder.campaign
    importer = builder.importer
    campaign.key = new_campaigns.claim_request(importer, retry)
    earlier_campaign = new_campaigns.campaign_of_earlier_try(importer, retry)
    if earlier_campaign:
        return earlier_campaign
    campaign.handout_at = campaign.revision
    campaign.save()
    Membership.objects.create(campaign=campaign, user=importer, role=Role.GM)
    events = [Event(code="campaign_imported"), *builder.played_by_events, *builder.missing_images.events()]
    run_write(Seat(campaign, importer, Role.GM), lambda change: change.report(events))
    return campaign


def erase_if_unfinished(campaigns: QuerySet[Campaign]) -> None:
    """Erases those of the campaigns that never got a member."""
    for campaign in campaigns.filter(memberships=None):
        deletion.erase_campaign(campaign)


def import_campaign(user: User, file: IO[bytes], retry: Retry | None = None) -> Campaign:
    """Returns a new copy of the campaign in the file, with the user as its GM.

    Raises InvalidError if the file is damaged, and TooLargeError if it passes a limit. Nothing is left behind then.
    """
    new_campaigns.check_may_host(user)
    earlier_campaign = new_campaigns.campaign_of_earlier_try(user, retry)
    if earlier_campaign:
        return earlier_campaign
    quotas.check_person(user)
    erase_if_unfinished(Campaign.objects.filter(created__lt=timezone.now() - ABANDONED_AFTER))

    builder = None
    try:
        with archives.open_zip(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
            try:
                builder = RowBuilder(CampaignReader(archive, user.id), user)
                _store_campaign(builder)
            except DAMAGED_FILE_ERRORS as error:
                raise InvalidError("damaged_campaign", field="file", why=type(error).__name__) from None
        storage_use.measure(builder.campaign)
        return _make_importer_gm(builder, retry)
    finally:
        if builder:
            erase_if_unfinished(Campaign.objects.filter(id=builder.campaign.id))
