"""This module finds the lines of the chat channels that a page has open, and what is new in the others.

It runs for every viewer after every command. It uses the recent lines that all viewers share, and makes queries of
its own only for a reader who has gone back to older lines.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from campaigns import drawings, pictures
from campaigns.log import read_marks
from core import log
from core.live.messages import PageOptions
from core.models import Entry
from core.storage import log_lines
from core.storage.log_lines import RECENT, Line
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.channels import SPOKEN

MOST_LINES = 300
"""A page holds this many lines of one channel at a time. They move along the log as its reader does."""
LATER = "later"
"""This word tells a page that newer lines follow those that it has."""
MOST_UNREAD = 10
NEWS_IN_MAIN = SPOKEN | {"scene_shown", "handout_shown"}
"""Only these events count as unread in the main channel, since a fight's rolls would drown them."""

LinesWithOffers = list[tuple[Line, log.Offer | None]]
"""Each line comes with the button that the viewer is offered for it: Undo, Redo, Rewind or none."""


class ChannelLines(NamedTuple):
    """These are the lines that a page shows of one channel, newest first."""

    lines: list[Line]
    may_have_older: bool
    has_newer: bool = False


def _recent_lines(snapshot: Snapshot, viewer: Viewer, channel: str) -> ChannelLines:
    lines = log_lines.readable(snapshot, viewer, channel)
    return ChannelLines(lines, len(lines) == RECENT)


def _lines_going_back(snapshot: Snapshot, viewer: Viewer, channel: str, since: int) -> ChannelLines:
    """Returns as many of the lines from a revision on as a page holds, and one batch of older ones."""
    campaign = snapshot.campaign
    entries = log.listed(campaign, viewer).filter(channel=channel, revision__lte=campaign.revision)
    attention = log_lines.Attention.of(snapshot, viewer)
    if attention:
        entries = attention.narrow(entries)
    older = log_lines.newest(entries.filter(revision__lt=since), RECENT)
    room = MOST_LINES - len(older)
    from_there = entries.filter(revision__gte=since)
    first_left_out = from_there.order_by("revision").values_list("revision", flat=True)[room:].first()
    if first_left_out is not None:
        from_there = from_there.filter(revision__lt=first_left_out)
    newer = log_lines.newest(from_there, room)
    return ChannelLines(newer + older, len(older) == RECENT, first_left_out is not None)


def _has_own_change(lines: Sequence[Line], viewer: Viewer) -> bool:
    """Returns whether any line is a change that the viewer made and that still stands."""
    return any(line.in_force and line.author_id == viewer.id for line in lines)


def with_offers(snapshot: Snapshot, viewer: Viewer, lines: Sequence[Line]) -> LinesWithOffers:
    """Returns each line with its button. The GM can take back any change, and a player only their own."""
    if not viewer.gm and not _has_own_change(lines, viewer):
        return [(line, None) for line in lines]

    # A later change that builds on a line may be in any channel, so offers are judged among the newest of them all.
    recent_offers = {line.revision: offer for line, offer in log.recent(snapshot, viewer)}
    lines_with_offers: LinesWithOffers = []
    for line in lines:
        if line.revision in recent_offers:
            offer = recent_offers[line.revision]
        elif viewer.gm and line.in_force and line.kind == log.ACTION:
            offer = "rewind"
        else:
            offer = None
        lines_with_offers.append((line, offer))
    return lines_with_offers


def open_channels(snapshot: Snapshot, viewer: Viewer, options: PageOptions) -> tuple[tuple[Line, ...], list[str]]:
    """Returns the lines of a page's open channels, oldest first, and the channels that may go further back.

    That list also has `LATER` if the reader is so far back that the newest lines are left out.
    """
    lines: list[Line] = []
    longer_channels: list[str] = []
    for channel in options.channels:
        if channel == options.older and options.since is not None:
            shown = _lines_going_back(snapshot, viewer, channel, options.since)
        else:
            shown = _recent_lines(snapshot, viewer, channel)
        lines.extend(shown.lines)
        if shown.may_have_older:
            longer_channels.append(channel)
        if shown.has_newer:
            longer_channels.append(LATER)
    lines.sort(key=attrgetter("revision"))
    return tuple(lines), longer_channels


def news(snapshot: Snapshot, viewer: Viewer) -> dict[str, list[int]]:
    """Returns the revisions of other people's latest lines, by the name of the mark that they count against.

    The page knows its reader's marks, and counts the later lines as unread. A player also gets the newest line under
    `game`. With the lines on their page, it says how far they have seen what befalls their characters.
    """
    revisions_by_channel = {}
    for channel in ("main", "aside", "whisper"):
        lines = log_lines.readable(snapshot, viewer, channel)
        if channel == "main":
            lines = [line for line in lines if line.code in NEWS_IN_MAIN]
        revisions = [line.revision for line in lines if line.author_id != viewer.id]
        mark = read_marks.story_mark(viewer) if channel == "main" else channel
        revisions_by_channel[mark] = revisions[:MOST_UNREAD]
    if viewer.plays and not viewer.gm:
        revisions_by_channel["game"] = []
        for line in log_lines.readable(snapshot, viewer):
            if line.channel == "game":
                revisions_by_channel["game"] = [line.revision]
                break
    return revisions_by_channel


def last_speaker_picture(snapshot: Snapshot, viewer: Viewer) -> str | None:
    """Returns the address of the portrait or the drawing of the character who last spoke in this scene for all."""
    for line in log_lines.readable(snapshot, viewer if viewer.group else Viewer(), "main"):
        is_heard_here = line.readers == Entry.EVERYONE or viewer.group in line.groups
        if not is_heard_here:
            continue
        # The line that opens a scene has no portrait, so it clears the speaker of the scene before.
        if line.code not in ("said", "scene_shown"):
            continue
        if line.portrait:
            return pictures.address(snapshot.campaign.id, line.portrait)
        if line.drawing:
            return drawings.address(*line.drawing) + "?cut-out"
        return None
    return None
