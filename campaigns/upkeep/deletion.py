"""Deleting for good. Large things go a little at a time, so that the other tables play on."""

from typing import Any

from axes.models import AccessAttempt
from django.db import transaction
from django.utils import timezone

from accounts.models import ApiToken, User
from campaigns.membership import members
from campaigns.membership.belongings import characters_at
from campaigns.models import PageVersion
from campaigns.upkeep.storage_use import images_on_show
from core.models import Campaign, Membership, Record, Role
from core.seats import Seat
from core.storage import records, undo, write_priority
from core.storage.snapshot import Snapshot
from core.storage.writes import lock
from rules.characters import Character
from rules.core.base import merged
from rules.core.import_export.writing import patch_at
from rules.errors import RuleError
from sheets import volumes
from sheets.models import Note, SheetLink
from sheets.vault.models import Origin, Version

NAMELESS = "—"


def erase(campaign: Campaign) -> None:
    """Its seats go first, so that half a campaign is nobody's, and the next housekeeping finishes it."""
    Campaign.objects.filter(id=campaign.id).update(binned=timezone.now(), vault_of=None)
    campaign.memberships.all().delete()
    ApiToken.objects.filter(campaign=campaign.id, user__bot=True).delete()
    tables: list[tuple[Any, int]] = [
        (campaign.entries, 200),
        (campaign.images, 2),
        (PageVersion.objects.filter(page__campaign=campaign), 20),
        (campaign.records, 50),
    ]
    for rows, size in tables:
        while batch := list(rows.values_list("pk", flat=True)[:size]):
            write_priority.give_way()
            rows.filter(pk__in=batch).delete()
    campaign.delete()


def erase_campaign(seat: Seat, force: bool = False) -> None:
    """One that is in the bin, before its time."""
    for member in seat.as_gm().campaign.memberships.exclude(user=seat.user).select_related("user"):
        if not force and characters_at([Seat(seat.campaign, member.user, member.role)], with_archived=True):
            raise RuleError("players_have_characters", forceable=True, player=member.user.name)
    erase(seat.campaign)


def _blank(snapshot: Snapshot, old: Character) -> Character:
    sheet: dict[str, Any] = {}
    for slot in snapshot.game.exchange.slots(snapshot.ruleset):
        sheet = sheet if slot.default is None else merged(sheet, patch_at(slot.id, slot.default))
    kept = old.model_dump(include={"id", "npc", "exposure", "archived", "binned"})
    blank: Character = snapshot.game.character_type(name=NAMELESS, sheet=sheet, erased=True, **kept)
    return blank


@transaction.atomic
def erase_character(campaign: Campaign, key: str) -> None:
    """The log's lines about it stay, as the table's own story. The old sheets that undo kept do not."""
    lock(campaign.id)
    snapshot = Snapshot(campaign)
    old = snapshot.load([key], Character)[key]
    if not old.binned:
        return
    record = Record.objects.get(key=key)
    records.fill(record, _blank(snapshot, old))
    record.save()
    for model in (Note, SheetLink, Version, Origin):
        model.objects.filter(character__key=key).delete()
    undo.seal(campaign, key)
    volumes.forget(campaign, old)
    campaign.images.filter(id=old.portrait or "").exclude(id__in=images_on_show(campaign)).delete()


def erase_account(user: User) -> None:
    """With its vaults, and the campaigns that have nobody else. What it wrote at other tables stays with them."""
    if user.owner and not User.objects.filter(owner=True).exclude(id=user.id).exists():
        raise RuleError("owner_stays")
    others = Membership.objects.exclude(user=user).filter(user__bot=False)
    ending, leaving = [], []
    for member in user.memberships.select_related("campaign"):
        campaign, rest = member.campaign, others.filter(campaign=member.campaign)
        is_last_gm = member.role == Role.GM and not rest.filter(role=Role.GM).exists()
        if not rest.exists():
            ending.append(campaign)
        elif is_last_gm and not campaign.binned:
            raise RuleError("runs_a_campaign", name=campaign.name)
        elif not campaign.binned:
            leaving.append(Seat(campaign, user, member.role))
    for seat in leaving:
        members.change_member(seat, user.id, None)
    for campaign in ending:
        erase(campaign)
    AccessAttempt.objects.filter(username__iexact=user.username).delete()
    user.delete()
