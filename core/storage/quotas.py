"""Limits how much a campaign and a person may store. Nothing here stands in the way of reading or deleting.

Measuring a campaign is slow, so it is done only now and then. In between, its size is estimated: every write counts as
one of the usual size, and a large write adds its real size too. All sizes are in bytes.
"""

from django.conf import settings
from django.db.models import F, Q

from accounts.models import User
from core.models import Campaign, Role
from rules.errors import TooLargeError

MEGABYTE = 2**20
USUAL_WRITE = 3000
LARGE_WRITE = 8000


def bytes_used(campaign: Campaign) -> int:
    """Returns the estimated size of a campaign."""
    unmeasured_writes = max(0, campaign.revision - campaign.measured_at)
    return campaign.stored + USUAL_WRITE * unmeasured_writes


def bytes_used_by(user: User) -> int:
    """Returns the estimated size of a person's vaults and of the campaigns that they run, in the bin or not."""
    gm_campaign_ids = user.memberships.filter(role=Role.GM).values("campaign")
    campaigns = Campaign.objects.filter(Q(id__in=gm_campaign_ids) | Q(vault_of=user)).defer("house_rules")
    return sum(bytes_used(campaign) for campaign in campaigns)


def limit_of(campaign: Campaign) -> int:
    """Returns the most that a campaign or a vault may store."""
    megabytes = settings.VAULT_MEGABYTES if campaign.vault_of_id else settings.CAMPAIGN_MEGABYTES
    return int(megabytes) * MEGABYTE


def check(campaign: Campaign, size: int = 0) -> None:
    """Raises `TooLargeError` if the campaign would be over its limit with `size` more bytes."""
    limit = limit_of(campaign)
    if bytes_used(campaign) + size > limit:
        raise TooLargeError("campaign_is_full", most=f"{limit // MEGABYTE:,}")


def check_person(user: User, size: int = 0) -> None:
    """Raises `TooLargeError` if the person would be over their limit with `size` more bytes."""
    if bytes_used_by(user) + size > settings.PERSON_MEGABYTES * MEGABYTE:
        raise TooLargeError("person_is_full", most=f"{settings.PERSON_MEGABYTES:,}")


def add_size(campaign: Campaign, size: int) -> None:
    """Adds to a campaign's size, in the database and on this instance. It checks no limit."""
    Campaign.objects.filter(id=campaign.id).update(stored=F("stored") + size)
    campaign.stored += size


def charge(campaign: Campaign, user: User, size: int) -> None:
    """Adds the size of something that is stored outside the states, such as an image or a page.

    Raises `TooLargeError` if there is no room for it.
    """
    if size <= 0:
        return
    check(campaign, size)
    # A campaign counts towards its GM's own limit, and a vault towards its owner's. A player's limit is not touched.
    if campaign.vault_of_id or campaign.memberships.filter(user=user, role=Role.GM).exists():
        check_person(user, size)
    add_size(campaign, size)
