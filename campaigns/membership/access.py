"""Closing the ways into a campaign that someone knows, when they lose their seat or some of its rights."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from accounts import sessions
from accounts.models import ApiToken, User
from campaigns.models import Invitation, Webhook
from core.models import Campaign, Membership, Role
from core.seats import Seat
from core.storage.writes import Write, lock, write
from rules.core.events import GM_ONLY, Event

ROLES_BY_RANK = [Role.SPECTATOR.value, Role.PLAYER.value, Role.GM.value]


def roles_above(role: str) -> list[str]:
    return ROLES_BY_RANK[ROLES_BY_RANK.index(role) + 1 :]


def replace_invitations(campaign: Campaign, roles: Collection[str], name: str) -> list[Event]:
    """Gives each invitation for these roles a new code.

    Links are passed round in group chats, so a member may know any of them, and not only the one that they used.
    """
    known = list(campaign.invitations.filter(role__in=roles))
    for invitation in known:
        Invitation.objects.create(campaign=campaign, role=invitation.role, created=invitation.created)
        invitation.delete()
    if not known:
        return []
    return [Event(code="invitations_replaced", values={"player": name}, readers=GM_ONLY)]


def _end_webhook(campaign: Campaign, gm_id: str, name: str) -> list[Event]:
    """Disconnects Discord if this GM connected it, because the channel may be theirs."""
    webhook = Webhook.objects.filter(campaign=campaign).first()
    if webhook is None:
        return []
    entries = campaign.entries.alias(text=Cast("events", TextField())).order_by("-revision")
    # Someone's talk may quote the code, so the events themselves are checked too.
    for entry in entries.filter(text__contains='"discord_connected"').defer("before"):
        if entry.events[0]["code"] != "discord_connected":
            continue
        if entry.author_id != gm_id:
            return []
        webhook.delete()
        return [Event(code="discord_ended", values={"player": name}, readers=GM_ONLY)]
    return []


def end_what_a_gm_made(campaign: Campaign, gm_id: str, name: str) -> list[Event]:
    """Ends a GM's sign-in links, bots' tokens and webhook. The bots keep their seats and their players' links."""
    sessions.end_links_made_by(gm_id, campaign.id)
    events = _end_webhook(campaign, gm_id, name)
    # A token from an earlier release does not say who made it, so any GM may know it.
    tokens = ApiToken.objects.filter(campaign=campaign.id, user__bot=True, made_by__in=[gm_id, ""])
    for token in tokens.select_related("user"):
        events.append(Event(code="bot_token_ended", values={"name": token.user.name, "player": name}, readers=GM_ONLY))
        token.delete()
    return events


def close_all(member: Membership, name: str) -> list[Event]:
    """Closes every way in that the member could know, and returns what the GM is to be told."""
    events = replace_invitations(member.campaign, ROLES_BY_RANK, name)
    if member.role == Role.GM:
        events += end_what_a_gm_made(member.campaign, member.user_id, name)
    return events


def _close_and_tell(member: Membership) -> None:
    def work(current: Write) -> None:
        current.report(close_all(member, current.snapshot.names[member.user_id]))

    write(Seat(member.campaign, member.user, member.role), work)


@transaction.atomic
def close_everywhere(user: User) -> None:
    """Closes the ways in that someone who is shut out of the server could know, at each of their tables."""
    for member in user.memberships.filter(campaign__vault_of=None).select_related("campaign"):
        if member.campaign.binned:
            # Nothing is logged in the bin, but the campaign may be taken out again.
            lock(member.campaign_id)
            close_all(member, user.name)
        else:
            _close_and_tell(member)
