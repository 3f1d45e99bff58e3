"""Lets a member ask to be mentioned in the campaign's Discord channel when the table needs them."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from django.utils.translation import get_language
from pydantic import Field

from campaigns.models import Webhook
from campaigns.notifications.models import Mention
from core.seats import Seat
from rules.core.base import Frozen, Line, View
from rules.errors import InvalidError, MissingError

PublicTopic = Literal["turn", "check", "name"]
"""The whole channel sees a mention, so there is none for a whisper."""
PUBLIC_TOPICS: tuple[PublicTopic, ...] = get_args(PublicTopic)

DISCORD_ID = re.compile(r"[1-9][0-9]{16,18}")


class NewMention(Frozen):
    """This asks for mentions. They are in the language of this request."""

    discord_id: Line = Field(description="This is the number that Discord's Copy User ID gives.")
    topics: tuple[PublicTopic, ...] = Field(PUBLIC_TOPICS, min_length=1, max_length=len(PUBLIC_TOPICS))


class MentionView(View):
    """This says whether the caller is mentioned in one campaign's channel."""

    campaign: str
    campaign_name: str
    connected: bool = Field(description="The campaign has a channel that Discord takes posts for.")
    discord_id: str | None = Field(description="This is null unless the caller has asked for mentions.")
    topics: tuple[PublicTopic, ...]


def mention_views(seats: Sequence[Seat]) -> list[MentionView]:
    """Returns the choice that one user has made at each of their seats."""
    if not seats:
        return []
    campaign_ids = [seat.campaign.id for seat in seats]
    working_webhooks = Webhook.objects.filter(campaign__in=campaign_ids, stopped=False)
    connected_ids = set(working_webhooks.values_list("campaign", flat=True))
    own_mentions = Mention.objects.filter(member__user=seats[0].user).select_related("member")
    mention_by_campaign = {mention.member.campaign_id: mention for mention in own_mentions}

    views = []
    for seat in seats:
        mention = mention_by_campaign.get(seat.campaign.id)
        view = MentionView(
            campaign=seat.campaign.id,
            campaign_name=seat.campaign.name,
            connected=seat.campaign.id in connected_ids,
            discord_id=mention.discord_id if mention else None,
            topics=mention.topics if mention else (),
        )
        views.append(view)
    return views


def ask(seat: Seat, new_mention: NewMention) -> None:
    """Turns a member's mentions on, or changes them. Raises InvalidError if the id is not one of Discord's."""
    if not DISCORD_ID.fullmatch(new_mention.discord_id):
        raise InvalidError("not_a_discord_id", field="discord_id")
    member = seat.campaign.memberships.filter(user=seat.user).first()
    if member is None:
        raise MissingError
    topics = [topic for topic in PUBLIC_TOPICS if topic in new_mention.topics]
    fields = {"discord_id": new_mention.discord_id, "topics": topics, "language": get_language()}
    Mention.objects.update_or_create(member=member, defaults=fields)


def stop(seat: Seat) -> None:
    Mention.objects.filter(member__campaign=seat.campaign, member__user=seat.user).delete()
