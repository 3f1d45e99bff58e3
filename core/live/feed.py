"""Draws the current state for a campaign's open streams."""

import logging
from collections.abc import Collection

from django.db import close_old_connections, connection
from django.utils import translation
from pydantic_core import to_json

from accounts.models import ApiToken, User
from core import log
from core.live.messages import Deliver, Frame, Saved, Subscription
from core.live.pages import PAGES
from core.live.parts import digest_of
from core.live.renderer import Renderer
from core.models import Campaign, Role
from core.seats import viewer_for
from core.storage import log_lines, sql
from core.storage.memo import Results
from core.storage.snapshot import Snapshot
from core.web.language import current_language
from rules.characters import Character, Viewer
from rules.errors import MissingError

USER_FIELDS = [field.attname for field in User._meta.concrete_fields]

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


def _in_order_of_need(snapshot: Snapshot, wanted: Collection[Subscription]) -> list[list[Subscription]]:
    """Groups the streams: first those whose turn it is, then the other players, and last the GM's slower pages."""
    fights = snapshot.collection("encounters")
    active = snapshot.load([fight.active for fight in fights if fight.active], Character)
    awaited_users = [character.owner for character in active.values()]

    awaited, others, gms = [], [], []
    for stream in wanted:
        if stream.role == Role.GM:
            gms.append(stream)
        elif stream.user in awaited_users:
            awaited.append(stream)
        else:
            others.append(stream)
    return [group for group in (awaited, others, gms) if group]


def _digest_of_members(snapshot: Snapshot) -> bytes:
    """Returns a digest of every field of the members' users, and of their roles."""
    rows = []
    for member in snapshot.members:
        rows.append([member.role, *(vars(member.user)[name] for name in USER_FIELDS)])
    return digest_of(rows)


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
    """Draws one campaign's frames, on the hub's pool. It carries what is still true from one revision to the next."""

    def __init__(self, campaign_id: str) -> None:
        self.campaign_id = campaign_id
        self.revision = -1
        self._members = b""
        self._windows: log_lines.Windows = {}
        self._results: Results = {}

    def _snapshot(self, saved: Saved | None) -> Snapshot | None:
        """Returns the campaign as it is now, or None if it is gone."""
        # What a page reads besides the states is read now, so the saved snapshot is of no use if it is already old.
        if saved is None or sql.revision_of(self.campaign_id) != saved.revision:
            campaign = sql.campaign(self.campaign_id)
            return Snapshot(campaign) if campaign else None

        snapshot = saved.snapshot
        if saved.revision == self.revision + 1:
            log_lines.carry_on(snapshot, self._windows, saved.entry)
            # A user can change their name or their password without any write to this campaign.
            if _digest_of_members(snapshot) == self._members:
                snapshot.memo.carry_over(self._results, saved.changes)
        return snapshot

    def draw(self, wanted: Collection[Subscription], saved: Saved | None, deliver: Deliver) -> None:
        """Draws and delivers a frame for each stream. Membership, sessions and tokens are checked every time."""
        try:
            snapshot = self._snapshot(saved)
            if snapshot is None:
                deliver(dict.fromkeys(wanted))
                return
            allowed = _still_allowed(snapshot, wanted)
            with connection.execute_wrapper(snapshot.memo.note_query):
                for group in _in_order_of_need(snapshot, wanted):
                    deliver(_frames(snapshot, group, allowed))
            self.revision = snapshot.campaign.revision
            self._members = _digest_of_members(snapshot)
            self._windows = log_lines.already_read(snapshot)
            self._results = snapshot.memo.lasting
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
