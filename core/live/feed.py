"""Draws the current state for a campaign's open streams."""

import logging
from collections.abc import Collection, Hashable
from functools import cache, partial
from itertools import groupby

from django.db import close_old_connections
from django.utils import translation
from pydantic_core import to_json

from accounts.models import ApiToken
from core import log
from core.live.messages import Deliver, Frame, Part, Saved, Subscription
from core.live.pages import PAGES
from core.live.parts import Renderer, in_use
from core.models import Campaign, Role
from core.seats import viewer_for
from core.storage import log_lines, sql
from core.storage.snapshot import Snapshot
from core.web.language import current_language
from rules.characters import Character, Viewer
from rules.errors import MissingError

logger = logging.getLogger(__name__)


def frame_for(snapshot: Snapshot, wanted: Subscription) -> Frame | None:
    """None when the page's subject is no longer the viewer's to see."""
    if wanted.page is None:
        return Frame(snapshot.campaign.revision)
    with translation.override(wanted.language):
        viewer = Viewer(language=current_language()) if wanted.for_all else viewer_for(wanted.user, wanted.role)
        try:
            regions = PAGES[wanted.page](Renderer(snapshot, viewer, wanted.options), wanted.subject)
        except MissingError:
            return None
    return Frame(snapshot.campaign.revision, regions)


def _still_allowed(snapshot: Snapshot, wanted: Collection[Subscription]) -> set[Subscription]:
    members = {member.user_id: member for member in snapshot.members}
    valid: set[str | None] = {None}
    if tokens := [stream.token for stream in wanted if stream.token]:
        valid.update(ApiToken.objects.filter(id__in=tokens).values_list("pk", flat=True))
    valid.update(sql.open_sessions([stream.session for stream in wanted if stream.session]))
    allowed = set()
    for stream in wanted:
        member = members.get(stream.user)
        if member is None or not member.user.is_active or member.role != stream.role:
            continue
        if not {stream.token, stream.session} <= valid:
            continue
        if stream.password_stamp in (None, member.user.get_session_auth_hash()):
            allowed.add(stream)
    return allowed


def _place_in_line(snapshot: Snapshot, wanted: Subscription) -> int:
    """Whoever the table is waiting for comes first. The GM's page takes the longest, so nobody waits for it."""
    if wanted.role == Role.GM:
        return 2
    fights = snapshot.collection("encounters") if wanted.page else []
    active = snapshot.load([fight.active for fight in fights if fight.active], Character)
    return 0 if any(character.owner == wanted.user for character in active.values()) else 1


def _frames(
    snapshot: Snapshot, wanted: list[Subscription], allowed: set[Subscription]
) -> dict[Subscription, Frame | None]:
    frames: dict[Subscription, Frame | None] = {}
    for each in wanted:
        try:
            frames[each] = frame_for(snapshot, each) if each in allowed else None
        except Exception:
            logger.exception("A page could not be drawn; it will connect again.")
    return frames


class Feed:
    """Draws one campaign's frames, on the hub's pool. Between revisions it keeps their parts and the log's outline."""

    def __init__(self, campaign_id: str) -> None:
        self.campaign_id = campaign_id
        self.revision = -1
        self._windows: log_lines.Windows = {}
        self._unchanged: dict[Hashable, object] = {}
        self._parts: dict[Hashable, Part] = {}

    def _snapshot(self, saved: Saved | None) -> Snapshot | None:
        # What a page reads besides the states is read now, so its members must be those of now.
        if saved is None or sql.revision_of(self.campaign_id) != saved.revision:
            campaign = sql.campaign(self.campaign_id)
            return Snapshot(campaign) if campaign else None
        if saved.revision == self.revision + 1:
            log_lines.carry_on(saved.snapshot, self._windows, saved.entry)
            if not saved.entry.stamps:
                saved.snapshot.unchanged = self._unchanged
        return saved.snapshot

    def draw(
        self, wanted: Collection[Subscription], saved: Saved | None, deliver: Deliver, everyone: bool = True
    ) -> None:
        """Membership, sessions and tokens are checked anew for every revision."""
        try:
            snapshot = self._snapshot(saved)
            if snapshot is None:
                deliver(dict.fromkeys(wanted))
                return
            allowed, parts = _still_allowed(snapshot, wanted), in_use(snapshot)
            parts.before = self._parts
            place = cache(partial(_place_in_line, snapshot))
            for _, group in groupby(sorted(wanted, key=place), key=place):
                deliver(_frames(snapshot, list(group), allowed))
            self.revision, self._windows = snapshot.campaign.revision, log_lines.already_read(snapshot)
            self._unchanged = snapshot.unchanged
            self._parts = parts.now if everyone else parts.now | self._parts
        finally:
            close_old_connections()

    def entries(self, wanted: Subscription, after: int, newest: int) -> tuple[int, bytes]:
        try:
            with translation.override(wanted.language):
                campaign, viewer = Campaign.objects.get(id=self.campaign_id), viewer_for(wanted.user, wanted.role)
            listed = log.listed(campaign, viewer).filter(revision__gt=after, revision__lte=newest).order_by("revision")
            found = [log.show(entry, viewer, campaign.game.words) for entry in listed[: log.PAGE]]
        finally:
            close_old_connections()
        reached = found[-1].revision if len(found) == log.PAGE else newest
        return reached, b"id: %d\ndata: %s\n\n" % (reached, to_json({"revision": reached, "entries": found}))
