"""Draws a campaign's present state for its open streams."""

import logging
from collections.abc import Collection

from django.db import close_old_connections, connection
from pydantic_core import to_json

from core import log
from core.live.audience import Audience
from core.live.messages import Change, Frame, Frames, Saved, SavedElsewhere, Subscription
from core.live.pages import PAGES
from core.live.renderer import Renderer
from core.seats import viewer_for
from core.storage import log_lines, sql
from core.storage.memo import Results
from core.storage.snapshot import Snapshot
from core.web.language import current_language, in_language
from rules.characters import Viewer
from rules.errors import MissingError

logger = logging.getLogger(__name__)


def frame_for(snapshot: Snapshot, stream: Subscription) -> Frame | None:
    """Returns what a stream's page should now show, or None if its subject is no longer the viewer's to see."""
    revision = snapshot.campaign.revision
    if stream.page is None:
        # A stream of the API carries the revision alone.
        return Frame(revision)

    with in_language(stream.language):
        if stream.for_all:
            viewer = Viewer(language=current_language())
        else:
            viewer = snapshot.placed(viewer_for(stream.user, stream.role), stream.options.group)
        draw_page = PAGES[stream.page]
        try:
            return Frame(revision, draw_page(Renderer(snapshot, viewer, stream.options), stream.subject))
        except MissingError:
            return None


def _frames(snapshot: Snapshot, streams: Collection[Subscription], allowed: set[Subscription]) -> Frames:
    """Returns a frame for each stream, or None for one that must end. One that cannot be drawn is left out."""
    frames: Frames = {}
    for stream in streams:
        if stream not in allowed:
            frames[stream] = None
            continue
        try:
            frames[stream] = frame_for(snapshot, stream)
        except Exception:
            logger.exception("A page could not be drawn; it will connect again.")
    return frames


class Feed:
    """Draws one campaign's frames, on one thread at a time. It carries what is still true to the next revision."""

    def __init__(self, campaign_id: str) -> None:
        self.campaign_id = campaign_id
        self.revision = -1
        self._audience = Audience()
        self._windows: log_lines.Windows = {}
        self._results: Results = {}

    def _current(self, change: Change) -> tuple[Snapshot | None, Saved | None]:
        """Returns the campaign as it is now, or None if it is gone, and its newest write if that is the change."""
        # What a page reads besides the states is read now, so a saved snapshot is of no use if it is already old.
        if isinstance(change, Saved) and sql.revision_of(self.campaign_id) == change.revision:
            return change.snapshot, change

        campaign = sql.campaign(self.campaign_id)
        if campaign is None:
            return None, None
        snapshot = Snapshot(campaign)
        if isinstance(change, SavedElsewhere) and campaign.revision == change.revision:
            entry = sql.entry_at(campaign.id, change.revision)
            if entry is not None:
                return snapshot, Saved(snapshot, entry, change.changes)
        return snapshot, None

    def _carry_over(self, snapshot: Snapshot, saved: Saved | None) -> None:
        """Gives a snapshot what the previous drawing knew, if it is exactly one command later than that."""
        members_changed = self._audience.update(snapshot.members)
        if saved is None or saved.revision != self.revision + 1:
            return
        log_lines.carry_on(snapshot, self._windows, saved.entry)
        if not members_changed:
            snapshot.memo.carry_over(self._results, saved.changes)

    def draw(self, streams: Collection[Subscription], change: Change) -> Frames:
        """Returns a frame for each stream. Membership, sessions and tokens are checked every time."""
        try:
            snapshot, saved = self._current(change)
            if snapshot is None:
                return dict.fromkeys(streams)
            self._carry_over(snapshot, saved)
            # If this drawing fails, the next one must not take it for the previous revision's.
            self.revision = -1
            allowed = self._audience.still_allowed(streams)
            # A query counts as a read of everything, so this one is not left to the first page that needs it.
            snapshot.preload()
            # Most tables have one language, which is then switched to only once.
            first_language = next(iter(streams)).language
            with connection.execute_wrapper(snapshot.memo.note_query), in_language(first_language):
                frames = _frames(snapshot, streams, allowed)
            self.revision = snapshot.campaign.revision
            self._windows = log_lines.already_read(snapshot)
            self._results = snapshot.memo.lasting
            # These results refer back to the snapshot, which would otherwise stay until the next garbage collection.
            snapshot.memo.for_this_revision.clear()
            return frames
        finally:
            close_old_connections()

    def entries(self, stream: Subscription, after: int, newest: int) -> tuple[int, bytes]:
        """Returns the revision that the next page of the log reaches, and that page as an event of the API's stream."""
        try:
            campaign = sql.campaign(self.campaign_id)
            if campaign is None:
                # The drawing that follows its deletion ends the stream.
                return newest, b""
            with in_language(stream.language):
                viewer = viewer_for(stream.user, stream.role)
            unsent = log.listed(campaign, viewer).filter(revision__gt=after, revision__lte=newest)
            page = unsent.order_by("revision")[: log.PAGE]
            entries = [log.entry_view(entry, viewer, campaign.game.words) for entry in page]
        finally:
            close_old_connections()

        reached = newest
        if len(entries) == log.PAGE:
            reached = entries[-1].revision
        data = to_json({"revision": reached, "entries": entries})
        return reached, b"id: %d\ndata: %s\n\n" % (reached, data)
