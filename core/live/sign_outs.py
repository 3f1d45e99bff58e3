"""When a session or a token ends, its streams are checked at once, and not only at the next change."""

from functools import partial
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction

from accounts.models import ApiToken
from core.live import relay
from core.live.hub import HUB
from core.models import Membership


def check_streams_of(user_id: str | None) -> None:
    for campaign in Membership.objects.filter(user=user_id or "").values_list("campaign", flat=True):
        relay.announce(campaign)
        transaction.on_commit(partial(HUB.publish, campaign))


def session_ended(instance: Session, **details: Any) -> None:
    """Signing out deletes a session. So does changing a password, which gives the device at hand a new one."""
    check_streams_of(instance.get_decoded().get(SESSION_KEY))


def token_revoked(instance: ApiToken, **details: Any) -> None:
    check_streams_of(instance.user_id)
