"""Refreshes streams as soon as a session or a token ends, or a user is renamed. They would otherwise lag."""

from functools import partial

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction

from accounts.models import ApiToken, User
from core.live import relay
from core.live.hub import HUB
from core.models import Membership


def check_streams_of(user_id: str | None) -> None:
    """Refreshes the streams of a user's campaigns, in every process. That ends any that are no longer allowed."""
    if not user_id:
        return
    campaign_ids = Membership.objects.filter(user=user_id).values_list("campaign", flat=True)
    for campaign_id in campaign_ids:
        relay.announce(campaign_id)
        transaction.on_commit(partial(HUB.publish, campaign_id))


def session_ended(instance: Session, **kwargs: object) -> None:
    """Receives Django's signal that a session has been deleted.

    Signing out deletes a session. So does changing a password, which gives the device at hand a new one.
    """
    check_streams_of(instance.get_decoded().get(SESSION_KEY))


def user_saved(instance: User, created: bool, update_fields: frozenset[str] | None, **kwargs: object) -> None:
    """Receives Django's signal that a user has been saved. Open pages show users' names, so they are drawn again."""
    name_was_saved = update_fields is None or "name" in update_fields
    if name_was_saved and not created:
        check_streams_of(instance.id)


def token_revoked(instance: ApiToken, **kwargs: object) -> None:
    """Receives Django's signal that an API token has been deleted."""
    check_streams_of(instance.user_id)
