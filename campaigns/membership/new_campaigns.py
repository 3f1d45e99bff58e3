"""Starts a campaign, which is either empty or a demo that is ready to play."""

import json

from django.db import transaction
from django.dispatch import Signal
from pydantic import Field

from accounts.models import User
from core.models import Campaign, Membership, Role
from core.seats import Seat
from core.storage import formats, quotas
from core.storage.writes import Retry
from core.web.language import current_language
from rules.core.base import Frozen, Key, Label
from rules.core.ruleset import pick
from rules.core.text import say
from rules.errors import ForbiddenError, InvalidError
from rules.registry import GAMES

demo_wanted = Signal()
"""This is sent with the GM's `seat` and with `opening`. The adventures are a higher layer, and fill the campaign."""


class NewCampaign(Frozen):
    """Asks for a new campaign of one game."""

    name: Label | None = Field(None, description="A name is required, except for a demo.")
    system: Key
    demo: bool = Field(False, description="A demo comes with characters and a fight that is ready to play.")
    opening: bool = Field(False, description="The demo opens on the first scene of its game's first evening.")


def check_may_host(user: User) -> None:
    """Raises ForbiddenError unless the user may start campaigns."""
    if not user.may_host:
        raise ForbiddenError("guest_cannot_host")


def campaign_of_earlier_try(user: User, retry: Retry | None) -> Campaign | None:
    """Returns the campaign that this same request has already made, if its answer was lost and it was sent again."""
    if retry is None:
        return None
    return Campaign.objects.filter(key=retry.sent_by(user.id), memberships__user=user).first()


def claim_request(user: User, retry: Retry | None) -> str:
    """Returns the key by which a repeat of this request will find the new campaign. It is empty without a `retry`.

    The user's row is locked, so another copy of the request waits here until the transaction ends.
    """
    User.objects.select_for_update(no_key=True).get(id=user.id)
    if retry is None:
        return ""
    request_key = retry.sent_by(user.id)
    # A campaign that the user has since left gives up the key, so that the request can make a new one.
    Campaign.objects.filter(key=request_key).exclude(memberships__user=user).update(key="")
    return request_key


@transaction.atomic
def start_campaign(user: User, new_campaign: NewCampaign, retry: Retry | None = None) -> Campaign:
    """Makes a campaign with the user as its GM. A request that is sent again gets the same campaign."""
    check_may_host(user)
    request_key = claim_request(user, retry)
    earlier_campaign = campaign_of_earlier_try(user, retry)
    if earlier_campaign:
        return earlier_campaign
    quotas.check_person(user)
    game = pick(GAMES, new_campaign.system, "system")
    if not new_campaign.name and not new_campaign.demo:
        raise InvalidError("missing", field="name")

    campaign = Campaign.objects.create(
        name=new_campaign.name or say(game.words["demo"], current_language()),
        system=game.id,
        key=request_key,
        house_rules=json.dumps(game.opening_rules),
        house_format=formats.current_version(),
    )
    Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
    if new_campaign.demo:
        demo_wanted.send(Campaign, seat=Seat(campaign, user, Role.GM), opening=new_campaign.opening)
        campaign.refresh_from_db()
    return campaign
