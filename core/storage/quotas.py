"""How much a campaign and a person may store. Nothing here stands in the way of reading or deleting.

Measuring is slow, so it is done now and then. In between, a large write adds its size, and any other a usual one.
"""

from django.conf import settings
from django.db.models import F, Q

from accounts.models import User
from core.models import Campaign, Role
from rules.errors import TooLargeError

MEGABYTE = 2**20
USUAL_WRITE, LARGE_WRITE = 3000, 8000


def used(campaign: Campaign) -> int:
    return campaign.stored + USUAL_WRITE * max(0, campaign.revision - campaign.measured_at)


def limit_of(campaign: Campaign) -> int:
    return int(settings.VAULT_MEGABYTES if campaign.vault_of_id else settings.CAMPAIGN_MEGABYTES) * MEGABYTE


def used_by(user: User) -> int:
    """Their vaults and the campaigns that they run, in the bin or not."""
    runs = Q(id__in=user.memberships.filter(role=Role.GM).values("campaign"))
    return sum(map(used, Campaign.objects.filter(runs | Q(vault_of=user)).defer("house_rules")))


def check(campaign: Campaign, size: int = 0) -> None:
    if used(campaign) + size > limit_of(campaign):
        raise TooLargeError("campaign_is_full", most=f"{limit_of(campaign) // MEGABYTE:,}")


def check_person(user: User, size: int = 0) -> None:
    if used_by(user) + size > settings.PERSON_MEGABYTES * MEGABYTE:
        raise TooLargeError("person_is_full", most=f"{settings.PERSON_MEGABYTES:,}")


def count(campaign: Campaign, size: int) -> None:
    Campaign.objects.filter(id=campaign.id).update(stored=F("stored") + size)
    campaign.stored += size


def charge(campaign: Campaign, user: User, size: int) -> None:
    """For what is stored outside the states, such as an image or a page."""
    if size > 0:
        check(campaign, size)
        if campaign.vault_of_id or campaign.memberships.filter(user=user, role=Role.GM).exists():
            check_person(user, size)
        count(campaign, size)
