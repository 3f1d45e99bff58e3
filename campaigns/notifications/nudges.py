"""Shows the GM whom the table is waiting for, and lets the GM remind them."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Literal

from django.utils.translation import gettext as _
from pydantic import Field

from accounts import limits
from campaigns.notifications import messages, sending
from campaigns.notifications.beginnings import waiting_since
from campaigns.notifications.messages import Message
from campaigns.notifications.recipients import Recipient
from campaigns.notifications.waits import Wait, What, viewer_of, waits_for
from core.live import looking
from core.models import Membership
from core.seats import Seat
from core.storage.snapshot import Snapshot
from rules.core.base import View
from rules.core.text import Name
from rules.errors import MissingError, RuleError

NUDGES = limits.Limit("nudges", most=1, seconds=10 * limits.MINUTE)
"""This counts the nudges that one member of one campaign is sent, whichever GM sends them."""


class AwaitedAction(View):
    """This is one thing that a player has yet to do."""

    what: What
    character: str
    character_name: Name
    check: Name | None = Field(description="This is the name of a called check.")
    call: str | None = Field(description="This is the id that answers a called check.")
    is_rolled: bool = Field(description="It is a check that is answered with dice.")
    encounter: str | None
    group: str | None = Field(description="While the party is split, this is the group in which it waits.")
    since: datetime


class AwaitedPlayer(View):
    """This is a player whom the table is waiting for."""

    user: str
    name: str
    looking: bool = Field(description="They have one of the campaign's pages in view.")
    waits: tuple[AwaitedAction, ...]


class Nudge(View):
    """This says how far a nudge got. A service that takes a push does not say whether the device has shown it."""

    looking: bool = Field(False, description="They are looking at the table, so nothing was sent.")
    push: Literal["sent", "failed", "none"] = Field("none", description="With `none`, no device has asked for it.")
    discord: Literal["queued", "none"] = Field(
        "none", description="With `none`, they have not asked for it, or the channel may not know of the wait."
    )


def _action(snapshot: Snapshot, wait: Wait) -> AwaitedAction:
    return AwaitedAction(
        what=wait.what,
        character=wait.character,
        character_name=wait.character_name,
        check=wait.title if wait.what == "check" else None,
        call=wait.call,
        is_rolled=wait.is_rolled,
        encounter=wait.encounter,
        group=wait.group,
        since=waiting_since(snapshot, wait),
    )


def awaited_players(seat: Seat) -> list[AwaitedPlayer]:
    """Returns the players who have something to do, in every group. Whoever has been awaited longest comes first."""
    snapshot = seat.require_gm().snapshot
    looking_ids = looking.users(seat.campaign.id)
    players = []
    for member in snapshot.members:
        user_id = member.user_id
        actions = tuple(_action(snapshot, wait) for wait in waits_for(snapshot, viewer_of(snapshot, member)))
        if actions:
            name = snapshot.names[user_id]
            players.append(AwaitedPlayer(user=user_id, name=name, looking=user_id in looking_ids, waits=actions))
    return sorted(players, key=lambda player: min(action.since for action in player.waits))


def _reminder(snapshot: Snapshot, member: Membership, topics: list[str], _asked_at: datetime) -> Message | None:
    """Returns a reminder of one wait among these topics, or None if there is no such wait."""
    chosen = [message for message in messages.about_waits(snapshot, member) if message.topic in topics]
    message = messages.most_public(chosen)
    if message is None:
        return None
    opening = _("The GM is waiting for you.")
    public_text = opening if message.public_text else None
    return replace(message, text=f"{opening}\n{message.text}", public_text=public_text)


def _find_member(snapshot: Snapshot, user_id: str) -> Membership:
    for member in snapshot.members:
        if member.user_id == user_id:
            return member
    raise MissingError


def nudge(seat: Seat, user_id: str) -> Nudge:
    """Reminds a player of what waits for them, and waits for the push services' answers.

    Raises RuleError if nothing waits for them, and BusyError if they have just been nudged.
    """
    snapshot = seat.require_gm().snapshot
    member = _find_member(snapshot, user_id)
    if not waits_for(snapshot, viewer_of(snapshot, member)):
        raise RuleError("not_awaited", name=snapshot.names[user_id])
    if user_id in looking.users(seat.campaign.id):
        return Nudge(looking=True)

    addressed = Recipient(seat.campaign, member).address(partial(_reminder, snapshot, member))
    if addressed.pushes or addressed.mention:
        NUDGES.count(f"{seat.campaign.id}-{user_id}")

    discord: Literal["queued", "none"] = "none"
    if addressed.mention:
        addressed.mention.save()
        discord = "queued"
    if not addressed.pushes:
        return Nudge(discord=discord)
    statuses = sending.send_and_wait(addressed.pushes)
    was_taken = any(sending.is_accepted(status) for status in statuses)
    return Nudge(push="sent" if was_taken else "failed", discord=discord)
