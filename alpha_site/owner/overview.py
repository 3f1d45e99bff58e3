"""Builds the owner's overview of people, campaigns and storage. It holds none of any campaign's content."""

from collections import defaultdict
from datetime import UTC, datetime

from django.conf import settings
from pydantic import Field

from accounts.models import Site, User
from core.models import Campaign, Membership, Role
from core.storage import quotas
from core.storage.snapshot import Snapshot
from rules.core.base import View

LAST_BACKUP = "last-backup"
"""The `backup` command touches the file of this name in the data folder."""


class SeatView(View):
    """Shows a person's place in one campaign."""

    campaign: str = Field(description="This is the campaign's name.")
    known_as: str = Field(description="This is their name in that campaign, where namesakes are numbered.")


class PersonView(View):
    """Shows one person to the server's owner."""

    id: str
    name: str
    username: str
    guest: bool
    owner: bool
    active: bool
    hosts: bool
    last_sign_in: datetime | None
    campaigns: int
    seats: list[SeatView]
    stored: int = Field(description="This counts the bytes in their vaults and in the campaigns that they run.")


class TableView(View):
    """Shows one campaign to the server's owner."""

    id: str
    name: str
    system: str
    gms: list[str]
    members: int
    stored: int
    archived: bool
    binned: datetime | None


class ServerView(View):
    """Shows the whole server to its owner."""

    people: list[PersonView]
    campaigns: list[TableView]
    stored: int
    last_backup: datetime | None
    sign_up_open: bool


class _Directory:
    """Holds all campaigns, people and memberships, each read with one query. Bots are left out."""

    def __init__(self) -> None:
        self.campaigns = {campaign.id: campaign for campaign in Campaign.objects.order_by("-created")}
        self.users = {user.id: user for user in User.objects.filter(bot=False).order_by("name")}
        self.memberships_by_campaign: dict[str, list[Membership]] = defaultdict(list)
        self.memberships_by_user: dict[str, list[Membership]] = defaultdict(list)
        for member in Membership.objects.filter(user__bot=False):
            # A campaign or a user may have been made between the queries.
            if member.campaign_id in self.campaigns and member.user_id in self.users:
                self.memberships_by_campaign[member.campaign_id].append(member)
                self.memberships_by_user[member.user_id].append(member)
        self._names_by_campaign: dict[str, dict[str, str]] = {}

    def name_in(self, campaign: Campaign, user: User) -> str:
        """Returns the user's name in a campaign, where namesakes are numbered."""
        if campaign.id not in self._names_by_campaign:
            self._names_by_campaign[campaign.id] = Snapshot(campaign).names
        return self._names_by_campaign[campaign.id].get(user.id, user.name)


def _person_view(directory: _Directory, user: User, site: Site) -> PersonView:
    seats = []
    stored_bytes = 0
    for member in directory.memberships_by_user[user.id]:
        campaign = directory.campaigns[member.campaign_id]
        if campaign.vault_of_id or member.role == Role.GM:
            stored_bytes += quotas.bytes_used(campaign)
        if not campaign.vault_of_id:
            seats.append(SeatView(campaign=campaign.name, known_as=directory.name_in(campaign, user)))

    # This is the rule of `User.may_host`, which would take a query for each guest.
    may_host = user.hosts
    if may_host is None:
        may_host = site.sign_up_open or not user.guest
    return PersonView(
        id=user.id,
        name=user.name,
        username=user.username,
        guest=user.guest,
        owner=user.owner,
        active=user.is_active,
        hosts=may_host,
        last_sign_in=user.last_login,
        campaigns=len(seats),
        seats=seats,
        stored=stored_bytes,
    )


def _campaign_view(directory: _Directory, campaign: Campaign) -> TableView:
    members = directory.memberships_by_campaign[campaign.id]
    gm_names = [directory.users[member.user_id].name for member in members if member.role == Role.GM]
    return TableView(
        id=campaign.id,
        name=campaign.name,
        system=campaign.system,
        gms=gm_names,
        members=len(members),
        stored=quotas.bytes_used(campaign),
        archived=campaign.archived,
        binned=campaign.binned,
    )


def _last_backup_time() -> datetime | None:
    """Returns the time of the newest daily or manual backup, or None if none is known."""
    files = [*settings.DATA_DIR.glob("backups/daily-*"), *settings.DATA_DIR.glob(LAST_BACKUP)]
    if not files:
        return None
    newest_timestamp = max(file.stat().st_mtime for file in files)
    return datetime.fromtimestamp(newest_timestamp, UTC)


def server_view() -> ServerView:
    """Returns the overview. Vaults count towards what is stored, but are not listed as campaigns."""
    directory = _Directory()
    site = Site.current()
    campaigns = directory.campaigns.values()
    return ServerView(
        people=[_person_view(directory, user, site) for user in directory.users.values()],
        campaigns=[_campaign_view(directory, campaign) for campaign in campaigns if not campaign.vault_of_id],
        stored=sum(quotas.bytes_used(campaign) for campaign in campaigns),
        last_backup=_last_backup_time(),
        sign_up_open=site.sign_up_open,
    )
