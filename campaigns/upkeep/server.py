"""What the server's owner sees and decides. None of it is any campaign's content."""

from datetime import UTC, datetime

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from pydantic import Field

from accounts import links
from accounts.models import OneTimeLink, Site, User
from accounts.sessions import signed_in
from campaigns.membership import access
from core.live.sign_outs import check_streams_of
from core.models import Campaign, Membership, Role
from core.seats import token_of
from core.storage import quotas
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen, View
from rules.errors import MissingError, RuleError

LAST_BACKUP = "last-backup"
"""A file in the data folder, which the `backup` command touches."""


class SeatView(View):
    campaign: str = Field(description="The campaign's name.")
    known_as: str = Field(description="Their name at that table, where namesakes are numbered.")


class PersonView(View):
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
    stored: int = Field(description="In bytes, as for a campaign: their vaults, and the campaigns that they run.")


class TableView(View):
    id: str
    name: str
    system: str
    gms: list[str]
    members: int
    stored: int
    archived: bool
    binned: datetime | None


class ServerView(View):
    people: list[PersonView]
    campaigns: list[TableView]
    stored: int
    last_backup: datetime | None
    sign_up_open: bool


class PersonEdit(Frozen):
    active: bool | None = Field(None, description="False shuts them out, and keeps all that is theirs.")
    hosts: bool | None = Field(None, description="Whether they may start campaigns.")


def check_owner(request: HttpRequest) -> User:
    token, user = token_of(request), signed_in(request)
    if not user.owner or (token and token.campaign):
        raise MissingError
    return user


def _last_backup() -> datetime | None:
    files = [*settings.DATA_DIR.glob("backups/daily-*"), *settings.DATA_DIR.glob(LAST_BACKUP)]
    return max((datetime.fromtimestamp(each.stat().st_mtime, UTC) for each in files), default=None)


def overview() -> ServerView:
    campaigns = {each.id: each for each in Campaign.objects.order_by("-created")}
    users, is_open = (
        {each.id: each for each in User.objects.filter(bot=False).order_by("name")},
        Site.current().sign_up_open,
    )
    names: dict[str, dict[str, str]] = {}
    seats: dict[str, list[Membership]] = {key: [] for key in (*campaigns, *users)}
    for member in Membership.objects.filter(user__bot=False):
        seats.setdefault(member.campaign_id, []).append(member)
        seats.setdefault(member.user_id, []).append(member)

    def seats_of(user: User) -> list[SeatView]:
        views = []
        for member in seats[user.id]:
            campaign = campaigns.get(member.campaign_id)
            if campaign is None or campaign.vault_of_id:
                continue
            if campaign.id not in names:
                names[campaign.id] = Snapshot(campaign).names
            views.append(SeatView(campaign=campaign.name, known_as=names[campaign.id].get(user.id, user.name)))
        return views

    def person(user: User) -> PersonView:
        own = [(campaigns[each.campaign_id], each.role) for each in seats[user.id] if each.campaign_id in campaigns]
        return PersonView(
            id=user.id,
            name=user.name,
            username=user.username,
            guest=user.guest,
            owner=user.owner,
            active=user.is_active,
            hosts=(is_open or not user.guest) if user.hosts is None else user.hosts,
            last_sign_in=user.last_login,
            campaigns=sum(not each.vault_of_id for each, _ in own),
            seats=seats_of(user),
            stored=sum(quotas.used(each) for each, role in own if each.vault_of_id or role == Role.GM),
        )

    def table(campaign: Campaign) -> TableView:
        members = [each for each in seats[campaign.id] if each.user_id in users]
        return TableView(
            id=campaign.id,
            name=campaign.name,
            system=campaign.system,
            gms=[users[each.user_id].name for each in members if each.role == Role.GM],
            members=len(members),
            stored=quotas.used(campaign),
            archived=campaign.archived,
            binned=campaign.binned,
        )

    return ServerView(
        people=list(map(person, users.values())),
        campaigns=[table(each) for each in campaigns.values() if not each.vault_of_id],
        stored=sum(map(quotas.used, campaigns.values())),
        last_backup=_last_backup(),
        sign_up_open=is_open,
    )


def find_person(user_id: str) -> User:
    found = User.objects.filter(id=user_id, bot=False).first()
    if found is None:
        raise MissingError
    return found


@transaction.atomic
def edit_person(user: User, wanted: PersonEdit) -> None:
    if wanted.active is False and user.owner:
        raise RuleError("owner_stays")
    changes = {"is_active": wanted.active, "hosts": wanted.hosts}
    User.objects.filter(id=user.id).update(**{name: value for name, value in changes.items() if value is not None})
    if wanted.active is False:
        OneTimeLink.objects.filter(user=user).delete()
        if user.is_active:
            access.close_everywhere(user)
        check_streams_of(user.id)


def way_back_in(user: User) -> str:
    if not user.is_active:
        raise RuleError("is_shut_out", name=user.name)
    return links.one_time(user)
