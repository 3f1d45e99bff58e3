"""Keeps how far each member has read each channel of the talk.

A mark is no part of the campaign's state. Moving one takes no lock, raises no revision and redraws no page.
A GM who turns to one group of a split party is shown only its story, and so has a further mark for each group.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from pydantic import Field

from campaigns.models import ReadMark
from core.live import relay
from core.live.messages import Signal
from core.models import Entry, Membership, Role
from core.seats import Seat
from rules.characters import Viewer
from rules.core.base import View
from rules.core.channels import CHANNELS

# PostgreSQL writes JSON with spaces, and SQLite has it without. Both put an event's code first.
EVENTS_AS_TEXT = "REPLACE(CAST(e.events AS TEXT), ' ', '')"

GROUP_STORY = "main:"
"""The mark of one group's story is named by this and the group's id."""

READ_IN_A_GROUP = f"""SELECT 1 FROM campaigns_readmark g
    WHERE g.member_id = m.id AND g.channel LIKE '{GROUP_STORY}%%' AND e.channel = 'main' AND g.revision >= e.revision
        AND ({EVENTS_AS_TEXT} LIKE '%%' || SUBSTR(g.channel, {len(GROUP_STORY) + 1}) || '%%'
            OR e.readers = '{Entry.EVERYONE}')"""
"""Finds a mark by which the member `m` has read the entry `e` in the story of a group that heard it."""

UNREAD_BY_CHANNEL = f"""SELECT m.campaign_id, k.channel, k.revision, COUNT(e.id), MIN(e.revision)
    FROM campaigns_membership m
    JOIN campaigns_readmark k ON k.member_id = m.id
    LEFT JOIN campaigns_entry e ON e.campaign_id = m.campaign_id AND e.channel = k.channel AND e.revision > k.revision
        AND k.channel <> 'game' AND NOT (k.channel = 'whisper' AND m.role = '{Role.SPECTATOR}')
        AND (e.author_id IS NULL OR e.author_id <> m.user_id)
        AND (m.role = '{Role.GM}' OR e.readers = '{Entry.EVERYONE}' OR e.readers LIKE '%%' || m.user_id || '%%')
        AND ({EVENTS_AS_TEXT} LIKE '[{{"code":"said"%%' OR {EVENTS_AS_TEXT} LIKE '[{{"code":"whispered"%%')
        AND NOT EXISTS ({READ_IN_A_GROUP})
    WHERE m.user_id = %s AND m.campaign_id IN"""
"""Counts the lines of talk after each of a user's marks. A spectator has no tab of whispers in which to read any.

It is plain SQL, so that one query serves all the cards of the home page.
"""


class Unread(View):
    """These are other people's lines of talk that the caller may read, and has not."""

    count: int
    first: int | None = Field(description="This is the revision of the oldest of them.")


class ChannelMark(Unread):
    """This says how far a member has read one channel, and what lies beyond."""

    read: int


Marks = dict[str, ChannelMark]
"""These are one member's marks, by channel."""


def story_mark(viewer: Viewer) -> str:
    """Returns the name of the mark for the story that a viewer is shown."""
    return f"{GROUP_STORY}{viewer.group}" if viewer.gm and viewer.group else "main"


def member_saved(instance: Membership, created: bool, **_signal: Any) -> None:
    """Gives a new member their marks. What was said before they came does not count as unread."""
    if created:
        revision = instance.campaign.revision
        marks = [ReadMark(member=instance, channel=channel, revision=revision) for channel in CHANNELS]
        ReadMark.objects.bulk_create(marks)


def marks_at(seats: Sequence[Seat]) -> dict[str, Marks]:
    """Returns the marks at some seats of one user, by the campaign's id."""
    marks: dict[str, Marks] = {seat.campaign.id: {} for seat in seats}
    if not seats:
        return marks
    placeholders = ", ".join(["%s"] * len(marks))
    statement = f"{UNREAD_BY_CHANNEL} ({placeholders}) GROUP BY m.campaign_id, k.channel, k.revision ORDER BY k.channel"
    with connection.cursor() as cursor:
        cursor.execute(statement, [seats[0].user.id, *marks])
        for campaign_id, channel, read, count, first in cursor.fetchall():
            marks[campaign_id][channel] = ChannelMark(read=read, count=count, first=first)
    return marks


def marks_of(seat: Seat) -> Marks:
    return marks_at([seat])[seat.campaign.id]


def unread_in(marks: Marks) -> Unread:
    """Returns what is unread in all the channels together."""
    count = sum(mark.count for mark in marks.values())
    firsts = [mark.first for mark in marks.values() if mark.first is not None]
    return Unread(count=count, first=min(firsts, default=None))


def stored_mark(seat: Seat, channel: str) -> QuerySet[ReadMark]:
    """Returns a query for the one row that holds a seat's mark in a channel."""
    return ReadMark.objects.filter(member__campaign=seat.campaign, member__user=seat.user, channel=channel)


def _begin_group_mark(seat: Seat, channel: str) -> None:
    """Gives a GM a mark for a present group's story, if they have none."""
    if not seat.viewer.gm:
        return
    present = [f"{GROUP_STORY}{group_id}" for group_id in seat.stored.groups.ids]
    if channel in present:
        member = Membership.objects.get(campaign=seat.campaign, user=seat.user)
        ReadMark.objects.get_or_create(member=member, channel=channel, defaults={"revision": 0})


def _drop_group_marks(seat: Seat, revision: int) -> None:
    """Deletes the marks of groups' stories that the mark of the whole story has overtaken."""
    marks = ReadMark.objects.filter(member__campaign=seat.campaign, member__user=seat.user)
    marks.filter(channel__startswith=GROUP_STORY, revision__lte=revision).delete()


def _tell_open_pages(seat: Seat, moved: Collection[str]) -> None:
    """Sends the marks to their reader's own pages, on every device."""
    # A slow page gets only the newest signal, so each one has all of the ordinary channels.
    channels = [*CHANNELS, *moved]
    marks = ReadMark.objects.filter(member__campaign=seat.campaign, member__user=seat.user, channel__in=channels)
    revisions = dict(marks.values_list("channel", "revision"))
    signal = Signal(name="read", sender=seat.user.id, values=revisions, readers=(seat.user.id,), is_personal=True)
    relay.pass_on(seat.campaign.id, signal)


def move_forward(seat: Seat, revisions: Mapping[str, int]) -> None:
    """Marks each of these channels as read up to its revision. A mark that is already further on stays there."""
    for channel, wanted in revisions.items():
        # A mark in the future would hide lines that have yet to be said.
        revision = min(wanted, seat.campaign.revision)
        if channel.startswith(GROUP_STORY):
            _begin_group_mark(seat, channel)
        elif channel == "main" and seat.campaign.has_split:
            _drop_group_marks(seat, revision)
        stored_mark(seat, channel).filter(revision__lt=revision).update(revision=revision)
    _tell_open_pages(seat, revisions)
