"""Deletes campaigns, characters and accounts for good."""

from typing import Any

from axes.models import AccessAttempt
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from accounts.models import ApiToken, User
from campaigns.membership import members
from campaigns.membership.belongings import characters_at
from campaigns.models import PageVersion
from campaigns.upkeep.storage_use import images_in_use
from core.models import Campaign, Membership, Record, Role
from core.seats import Seat
from core.storage import records, undo, write_priority
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from core.storage.writes import lock
from rules.characters import Character
from rules.core.base import merged
from rules.core.import_export.writing import patch_at
from rules.errors import RuleError
from sheets import volumes
from sheets.models import Note, SheetLink
from sheets.vault.models import Origin, Version

ERASED_NAME = "—"


def _delete_in_batches(rows: QuerySet[Model], batch_size: int) -> None:
    """Deletes a few rows at a time, and lets the other campaigns' commands go first, so that they play on."""
    while True:
        batch_ids = list(rows.values_list("pk", flat=True)[:batch_size])
        if not batch_ids:
            return
        write_priority.give_way()
        rows.filter(pk__in=batch_ids).delete()


def erase_campaign(campaign: Campaign) -> None:
    """Deletes a campaign and all that is in it. The caller has checked that this is allowed."""
    # The members go first. If the server stops halfway, nobody sees the rest, and the next housekeeping deletes it.
    Campaign.objects.filter(id=campaign.id).update(binned=timezone.now(), vault_of=None)
    campaign.memberships.all().delete()
    ApiToken.objects.filter(campaign=campaign.id, user__bot=True).delete()
    # The larger a table's rows are, the smaller its batches.
    _delete_in_batches(campaign.entries.all(), batch_size=200)
    _delete_in_batches(campaign.images.all(), batch_size=2)
    _delete_in_batches(campaign.sounds.all(), batch_size=1)
    _delete_in_batches(PageVersion.objects.filter(page__campaign=campaign), batch_size=20)
    _delete_in_batches(campaign.records.all(), batch_size=50)
    campaign.delete()


def erase_campaign_early(seat: Seat, force: bool) -> None:
    """Lets a GM delete a campaign that is in the bin before its time there is over.

    Without `force`, it raises RuleError if another member still has a character there.
    """
    campaign = seat.require_gm().campaign
    if not force:
        for member in campaign.memberships.exclude(user=seat.user).select_related("user"):
            member_seat = Seat(campaign, member.user, member.role)
            if characters_at([member_seat], with_archived=True):
                raise RuleError("players_have_characters", forceable=True, player=member.user.name)
    erase_campaign(campaign)


def _blank_character(snapshot: Snapshot, character: Character) -> Character:
    """Returns what is left of an erased character: its id and its flags, with no name and a default sheet."""
    sheet: dict[str, Any] = {}
    for slot in snapshot.game.import_export.slots(snapshot.ruleset):
        if slot.default is not None:
            sheet = merged(sheet, patch_at(slot.id, slot.default))
    kept_fields = character.model_dump(include={"id", "npc", "exposure", "archived", "binned"})
    blank: Character = snapshot.game.character_type(name=ERASED_NAME, sheet=sheet, erased=True, **kept_fields)
    return blank


def is_still_remembered(snapshot: Snapshot, character: Character) -> bool:
    """Returns whether a group of a split party has yet to learn that a character is in the bin."""
    memories = [character.knowledge_of(group_id).last_seen for group_id in snapshot.groups.ids]
    return any(memory and not memory.binned and memory.exposure != "hidden" for memory in memories)


@transaction.atomic
def erase_character(campaign: Campaign, character_id: str) -> None:
    """Blanks a character that is in the bin, and deletes its notes, links, versions, history and portrait.

    The log's lines about it stay, because they are the campaign's own story. The old sheets that undo kept do not.
    """
    lock(campaign.id)
    snapshot = Snapshot(campaign)
    character = snapshot.load([character_id], Character)[character_id]
    # It may have been restored while this waited for the lock. Its going must not show to another group either.
    if not character.binned or is_still_remembered(snapshot, character):
        return
    record = Record.objects.get(key=character_id)
    records.fill(record, _blank_character(snapshot, character))
    record.save()
    for model in (Note, SheetLink, Version, Origin):
        model.objects.filter(character__key=character_id).delete()
    undo.forget_earlier_states(campaign, character_id)
    volumes.forget(campaign, character)
    for kind in KINDS.values():
        if kind.subject_field:
            campaign.records.filter(kind=kind.name, state__contains=f'"{kind.subject_field}":"{character_id}"').delete()
    if character.portrait and character.portrait not in images_in_use(campaign):
        campaign.images.filter(id=character.portrait).delete()


def _check_is_not_the_last_owner(user: User) -> None:
    other_owners = User.objects.filter(owner=True).exclude(id=user.id)
    if user.owner and not other_owners.exists():
        raise RuleError("owner_stays")


def erase_account(user: User) -> None:
    """Deletes a user, with their vaults and the campaigns that have nobody else. What they wrote elsewhere stays.

    Raises RuleError if they are the server's last owner, or the last GM of a campaign that has other people.
    """
    _check_is_not_the_last_owner(user)

    # Every campaign is checked before any is changed, so a refusal leaves all as it was.
    campaigns_to_erase = []
    seats_to_leave = []
    for member in user.memberships.select_related("campaign"):
        campaign = member.campaign
        other_people = Membership.objects.filter(campaign=campaign, user__bot=False).exclude(user=user)
        if not other_people.exists():
            campaigns_to_erase.append(campaign)
        elif not campaign.binned:
            if member.role == Role.GM and not other_people.filter(role=Role.GM).exists():
                raise RuleError("runs_a_campaign", name=campaign.name)
            seats_to_leave.append(Seat(campaign, user, member.role))

    for seat in seats_to_leave:
        members.change_member(seat, user.id, None)
    for campaign in campaigns_to_erase:
        erase_campaign(campaign)
    AccessAttempt.objects.filter(username__iexact=user.username).delete()
    user.delete()
