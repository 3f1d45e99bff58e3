"""The channels that a page has open, and what is new in those that it has not."""

from core import log
from core.live.messages import PageOptions
from core.storage import log_lines
from core.storage.log_lines import RECENT, Line
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.channels import SPOKEN

MOST_LINES = 600
"""Of one channel on one page. The full log has the rest."""
MOST_UNREAD = 10
NEWS = SPOKEN | {"scene_shown", "handout_shown"}
"""In the main channel, a fight's rolls would drown these."""

Offered = list[tuple[Line, log.Offer | None]]


def _channel(snapshot: Snapshot, viewer: Viewer, channel: str, since: int | None) -> tuple[list[Line], bool]:
    """Newest first, and whether there may be older ones."""
    if since is None:
        found = log_lines.readable(snapshot, viewer, channel)
        return found, len(found) == RECENT
    campaign = snapshot.campaign
    entries = log.listed(campaign, viewer).filter(channel=channel, revision__lte=campaign.revision)
    held = log_lines.newest(entries.filter(revision__gte=since), MOST_LINES)
    older = log_lines.newest(entries.filter(revision__lt=since), min(RECENT, MOST_LINES - len(held)))
    return held + older, len(older) == RECENT or len(held) + len(older) == MOST_LINES


def opened(snapshot: Snapshot, viewer: Viewer, options: PageOptions) -> tuple[Offered, list[str]]:
    """Oldest first, each with its way back; and the channels that go further back."""
    found: list[Line] = []
    longer: list[str] = []
    for channel in options.channels:
        some, more = _channel(snapshot, viewer, channel, options.since if channel == options.older else None)
        found += some
        longer += [channel] * more
    found.sort(key=lambda line: line.revision)
    if not (viewer.gm or any(line.in_force and line.author_id == viewer.id for line in found)):
        return [(line, None) for line in found], longer
    # What has built on a line may be in any channel, so it is judged among the newest of them all.
    judged = {line.revision: offer for line, offer in log.recent(snapshot, viewer)}

    def offer(line: Line) -> log.Offer | None:
        return judged.get(line.revision, "rewind" if viewer.gm and line.in_force and line.kind == log.ACTION else None)

    return [(line, offer(line)) for line in found], longer


def news(snapshot: Snapshot, viewer: Viewer) -> dict[str, list[int]]:
    """The revisions of the latest lines by other people. The page knows which of them it has shown."""
    found = {}
    for channel in ("main", "aside", "whisper"):
        theirs = [line for line in log_lines.readable(snapshot, viewer, channel) if line.author_id != viewer.id]
        telling = [line.revision for line in theirs if channel != "main" or line.code in NEWS]
        found[channel] = telling[:MOST_UNREAD]
    return found


def standing(snapshot: Snapshot) -> str | None:
    """The portrait of whoever spoke last in this scene, for all to hear."""
    turns = (line for line in log_lines.readable(snapshot, Viewer(), "main") if line.code in ("said", "scene_shown"))
    return next((line.portrait for line in turns), None)
