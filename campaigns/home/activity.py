"""Finds when campaigns were last played and what was last said in them, with one query for any number of them.

Only entries that every member may read are counted. A whisper or the GM's preparation therefore changes neither a
card nor the order of the cards.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Coalesce, Replace
from pydantic import Field

from campaigns.log import emphasis
from core import log
from core.models import Campaign, Entry
from core.seats import Seat
from rules.characters import Viewer
from rules.core.base import View

REVISIONS_SEARCHED = 1000
"""A table that talks aloud may never have typed a line, so the search for one goes only this far back."""


class LastLine(View):
    """This is the last thing that was said or read aloud in a campaign's story."""

    speaker: str | None = Field(description="This is null for narration.")
    text: str
    at: datetime


def _public_entries() -> QuerySet[Entry]:
    """Returns a subquery for the entries that everyone reads in the outer query's campaign, newest first."""
    return Entry.objects.filter(campaign=OuterRef("id"), readers=Entry.EVERYONE).order_by("-revision")


def last_played(seats: Sequence[Seat]) -> dict[str, datetime]:
    """Returns when something last happened in each campaign, or else when it was started, by its id."""
    newest_time = Subquery(_public_entries().values("at")[:1])
    campaigns = Campaign.objects.filter(id__in=[seat.campaign.id for seat in seats])
    return dict(campaigns.values_list("id", Coalesce(newest_time, "created")))


def _line_in(entry: Entry, seat: Seat) -> LastLine | None:
    """Returns the last words in an entry that anyone may read, or None if it has none."""
    anyone = Viewer(language=seat.viewer.language)
    for event in reversed(log.entry_view(entry, anyone, seat.campaign.game.words).events):
        if event.code == "scene_shown":
            text = event.values.get("text") or event.text
            return LastLine(speaker=None, text=emphasis.without_stars(text), at=entry.at)
        if event.code == "said":
            speaker = None if event.manner == "narration" else event.voice(entry.author_name).name
            return LastLine(speaker=speaker, text=emphasis.without_stars(event.text), at=entry.at)
    return None


def last_lines(seats: Sequence[Seat]) -> dict[str, LastLine | None]:
    """Returns the last line of each campaign's story, by the campaign's id. One that has none may be left out."""
    story = _public_entries().filter(channel="main", revision__gt=OuterRef("revision") - REVISIONS_SEARCHED)
    not_taken_back = story.filter(Q(in_force=True) | Q(stamps={}), struck=False, omitted=False)
    # PostgreSQL writes JSON with spaces, and SQLite has it without.
    with_text = not_taken_back.alias(json=Replace(Cast("events", TextField()), Value(" "), output_field=TextField()))
    spoken = with_text.filter(Q(json__contains='"code":"said"') | Q(json__contains='"code":"scene_shown"'))

    seat_by_campaign = {seat.campaign.id: seat for seat in seats}
    entry_ids = Campaign.objects.filter(id__in=seat_by_campaign).values(entry=Subquery(spoken.values("id")[:1]))
    lines = {}
    for entry in Entry.objects.filter(id__in=entry_ids).defer("before", "dice", "result"):
        lines[entry.campaign_id] = _line_in(entry, seat_by_campaign[entry.campaign_id])
    return lines
