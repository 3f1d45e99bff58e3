"""Finds when campaigns were last played and what was last said in them, with one query for any number of them.

Only entries that every member may read are counted. A whisper or the GM's preparation therefore changes neither a
card nor the order of the cards. The last line may also be one of the reader's own group of a split party.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from pydantic import Field

from accounts.rows import columns_of, select
from campaigns.log import emphasis
from campaigns.log.read_marks import EVENTS_AS_TEXT
from core import log
from core.models import Campaign, Entry
from core.seats import Seat
from rules.characters import Viewer
from rules.core.base import View

REVISIONS_SEARCHED = 1000
"""A table that talks aloud may never have typed a line, so the search for one goes only this far back."""

LAST_SPOKEN = f"""SELECT e.id FROM campaigns_entry e
    WHERE e.campaign_id = c.id AND e.channel = 'main' AND e.revision > c.revision - {REVISIONS_SEARCHED}
    AND (e.readers = '{Entry.EVERYONE}' OR (c.has_split AND e.readers LIKE %s))
    AND NOT e.struck AND NOT e.omitted AND (e.live OR e.stamps = '{{}}')
    AND ({EVENTS_AS_TEXT} LIKE '%%"code":"said"%%' OR {EVENTS_AS_TEXT} LIKE '%%"code":"scene_shown"%%')
    AND {EVENTS_AS_TEXT} NOT LIKE '%%"code":"retracted"%%'
    ORDER BY e.revision DESC LIMIT 1"""
"""Finds the newest line or scene of the campaign `c` that is public or a user's group's, and has not
been undone, struck out or retracted.

It is plain SQL, because building it with the ORM would take a seventh of the home page's time.
"""


class LastLine(View):
    """This is the last thing that was said or read aloud in a campaign's story."""

    speaker: str | None = Field(description="This is null for narration.")
    text: str
    at: datetime


def last_played(seats: Sequence[Seat]) -> dict[str, datetime]:
    """Returns when something last happened in each campaign, or else when it was started, by its id."""
    public_entries = Entry.objects.filter(campaign=OuterRef("id"), readers=Entry.EVERYONE)
    newest_time = Subquery(public_entries.order_by("-revision").values("at")[:1])
    campaigns = Campaign.objects.filter(id__in=[seat.campaign.id for seat in seats])
    return dict(campaigns.values_list("id", Coalesce(newest_time, "created")))


def _line_in(entry: Entry, seat: Seat) -> LastLine | None:
    """Returns the last words in an entry that are no secret from a player, or None if it has none."""
    reader = Viewer(id=seat.user.id, language=seat.viewer.language)
    for event in reversed(log.entry_view(entry, reader, seat.campaign.game.words).events):
        if event.code == "scene_shown":
            text = event.values.get("text") or event.text
            return LastLine(speaker=None, text=emphasis.without_stars(text), at=entry.at)
        if event.code == "said":
            speaker = None if event.manner == "narration" else event.voice(entry.author_name).name
            text = emphasis.without_stars(event.text) or log.PICTURE_SIGN
            return LastLine(speaker=speaker, text=text, at=entry.at)
    return None


def last_lines(seats: Sequence[Seat]) -> dict[str, LastLine | None]:
    """Returns the last line of each campaign's story, by the campaign's id. One that has none may be left out."""
    if not seats:
        return {}
    seat_by_campaign = {seat.campaign.id: seat for seat in seats}
    placeholders = ", ".join(["%s"] * len(seat_by_campaign))
    statement = f"""SELECT {columns_of(Entry)} FROM campaigns_entry
        WHERE id IN (SELECT ({LAST_SPOKEN}) FROM campaigns_campaign c WHERE c.id IN ({placeholders}))"""
    lines = {}
    for entry in select(Entry, statement, [f"%{seats[0].user.id}%", *seat_by_campaign]):
        lines[entry.campaign_id] = _line_in(entry, seat_by_campaign[entry.campaign_id])
    return lines
