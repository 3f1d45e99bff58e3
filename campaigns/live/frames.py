"""Renders the current state for a campaign's open streams."""

import logging
from collections.abc import Collection

from django.contrib.sessions.models import Session
from django.db import close_old_connections
from django.utils import timezone, translation

from accounts.models import ApiToken
from campaigns.live.messages import Deliver, Frame, Subscription
from campaigns.live.pages import PAGES
from campaigns.membership.seats import viewer_for
from campaigns.models import Campaign, Role
from campaigns.storage.snapshot import Snapshot
from rules.errors import MissingError

logger = logging.getLogger(__name__)


def frame_for(snapshot: Snapshot, wanted: Subscription) -> Frame | None:
    """None when the page's subject is no longer the viewer's to see."""
    if wanted.page is None:
        return Frame(snapshot.campaign.revision)
    with translation.override(wanted.language):
        try:
            regions = PAGES[wanted.page](snapshot, viewer_for(wanted.user, wanted.role), wanted.subject)
        except MissingError:
            return None
    return Frame(snapshot.campaign.revision, dict(regions))


def _still_allowed(snapshot: Snapshot, wanted: Collection[Subscription]) -> set[Subscription]:
    members = {member.user_id: member for member in snapshot.members}
    tokens = ApiToken.objects.filter(id__in=[stream.token for stream in wanted if stream.token])
    sessions = Session.objects.filter(
        pk__in=[stream.session for stream in wanted if stream.session], expire_date__gt=timezone.now()
    )
    valid = {None, *tokens.values_list("pk", flat=True), *sessions.values_list("pk", flat=True)}
    allowed = set()
    for stream in wanted:
        member = members.get(stream.user)
        if member is None or member.role != stream.role or not {stream.token, stream.session} <= valid:
            continue
        if stream.password_stamp in (None, member.user.get_session_auth_hash()):
            allowed.add(stream)
    return allowed


def render_frames(campaign_id: str, wanted: Collection[Subscription], deliver: Deliver) -> None:
    """Runs on the hub's pool. Membership, sessions and tokens are checked anew for every revision."""
    try:
        campaign = Campaign.objects.filter(id=campaign_id).first()
        snapshot = campaign and Snapshot(campaign)
        allowed = _still_allowed(snapshot, wanted) if snapshot else set()
        # The GM's page takes the longest, so it comes last.
        for each in sorted(wanted, key=lambda each: each.role == Role.GM):
            try:
                deliver(each, frame_for(snapshot, each) if snapshot and each in allowed else None)
            except Exception:
                logger.exception("A page could not be drawn; it will connect again.")
    finally:
        close_old_connections()
