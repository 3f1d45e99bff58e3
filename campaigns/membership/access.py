"""Closes the ways into a campaign that someone knows, when they lose their seat or some of its rights.

The functions here return events that tell the GM what was closed. `name` is the member's name in those events.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from accounts import sessions
from accounts.models import ApiToken, User
from campaigns.models import Invitation, Webhook
from core.models import Campaign, Membership, Role
from core.seats import Seat
from core.storage.writes import Write, lock, run_write
from rules.core.events import GM_ONLY, Event

ROLES_BY_RANK = [Role.SPECTATOR.value, Role.PLAYER.value, Role.GM.value]


def roles_above(role: str) -> list[str]:
    rank = ROLES_BY_RANK.index(role)
    return ROLES_BY_RANK[rank + 1 :]


def replace_invitations(campaign: Campaign, roles: Collection[str], name: str) -> list[Event]:
    """Gives each invitation for these roles a new code.

    Links are passed round in group chats, so a member may know any of them, and not only the one that they used.
    """
    invitations = list(campaign.invitations.filter(role__in=roles))
    if not invitations:
        return []
    for invitation in invitations:
        Invitation.objects.create(campaign=campaign, role=invitation.role, created=invitation.created)
        invitation.delete()
    return [Event(code="invitations_replaced", values={"player": name}, readers=GM_ONLY)]


def _who_connected_discord(campaign: Campaign) -> str | None:
    """Returns the id of the user who last connected Discord, or None if the log does not say."""
    entries = campaign.entries.alias(text=Cast("events", TextField())).order_by("-revision")
    for entry in entries.filter(text__contains='"discord_connected"').defer("before"):
        # A chat line may quote the code, so the event itself is checked too.
        if entry.events[0]["code"] == "discord_connected":
            return entry.author_id
    return None


def _end_webhook(campaign: Campaign, gm_id: str, name: str) -> list[Event]:
    """Disconnects Discord if this GM connected it, because the channel may be theirs."""
    webhook = Webhook.objects.filter(campaign=campaign).first()
    if webhook is None or _who_connected_discord(campaign) != gm_id:
        return []
    webhook.delete()
    return [Event(code="discord_ended", values={"player": name}, readers=GM_ONLY)]


def _end_bot_tokens(campaign: Campaign, gm_id: str, name: str) -> list[Event]:
    """Deletes the bots' tokens that this GM may have seen. The bots keep their seats and their players' links."""
    # A token from an earlier release does not say who made it, so any GM may know it.
    tokens = ApiToken.objects.filter(campaign=campaign.id, user__bot=True, made_by__in=[gm_id, ""])
    events = []
    for token in tokens.select_related("user"):
        events.append(Event(code="bot_token_ended", values={"name": token.user.name, "player": name}, readers=GM_ONLY))
        token.delete()
    return events


def end_what_a_gm_made(campaign: Campaign, gm_id: str, name: str) -> list[Event]:
    """Ends the sign-in links, the Discord webhook and the bots' tokens that a GM made."""
    sessions.end_links_made_by(gm_id, campaign.id)
    events = _end_webhook(campaign, gm_id, name)
    events += _end_bot_tokens(campaign, gm_id, name)
    return events


def close_all(member: Membership, name: str) -> list[Event]:
    """Closes every way into the campaign that the member could know."""
    events = replace_invitations(member.campaign, ROLES_BY_RANK, name)
    if member.role == Role.GM:
        events += end_what_a_gm_made(member.campaign, member.user_id, name)
    return events


def _close_all_and_log(member: Membership) -> None:
    def work(change: Write) -> None:
        name = change.snapshot.names[member.user_id]
        change.report(close_all(member, name))

    run_write(Seat(member.campaign, member.user, member.role), work)


@transaction.atomic
def close_everywhere(user: User) -> None:
    """Closes the ways into each campaign of a user who is being shut out of the server."""
    for member in user.memberships.filter(campaign__vault_of=None).select_related("campaign"):
        if member.campaign.binned:
            # A campaign in the bin logs nothing. Its ways in are still closed, because it may be restored.
            lock(member.campaign_id)
            close_all(member, user.name)
        else:
            _close_all_and_log(member)
