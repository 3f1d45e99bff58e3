"""A game night as a document to keep: one HTML file that needs nothing else, Markdown, or BBCode."""

from datetime import timedelta
from functools import partial
from typing import Literal
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from pydantic import Field

from campaigns.journal import markup, passages, reading
from campaigns.logbook import embedding, history, log, transcripts
from campaigns.membership.seats import Seat
from campaigns.models import Campaign, Entry, Page, PageVersion
from campaigns.web.downloads import download
from rules.base import Line
from rules.characters import Viewer
from rules.errors import InvalidError, TooLargeError

MOST_ENTRIES = 20_000


class Wanted(history.Filter):
    edition: Literal["table", "gm"] = Field("table", description="The table's holds only what everyone could read.")
    form: Literal["html", "markdown", "bbcode"] = "html"
    asides: bool = False
    bookkeeping: bool = False
    zone: Line = Field("UTC", description="The time zone of its dates, such as `Asia/Taipei`.")


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InvalidError("invalid", field="zone") from None


def _version_shown(page: Page, entry: log.EntryView, event: log.EventView) -> PageVersion | None:
    versions = page.versions.filter(public=True)
    if "version" in event.values:
        return versions.filter(id=event.values["version"]).first()
    # Format 1 did not note it. Showing a secret page made its first public version, just after the entry's time.
    return versions.filter(at__lte=entry.at + timedelta(seconds=1)).order_by("at").last()


def _handouts(seat: Seat, viewer: Viewer, entries: list[log.EntryView]) -> dict[int, str]:
    """The text that each showing put on the screens, by its revision, less what the GM has made secret since."""
    pages = seat.campaign.pages.all() if viewer.gm else seat.campaign.pages.filter(visibility="table")
    shown = {}
    for entry in entries:
        for event in entry.events:
            page = pages.filter(id=event.values["page"], binned=None).first() if event.code == "handout_shown" else None
            version = page and _version_shown(page, entry, event)
            if page is None or version is None:
                continue
            text = version.body
            if not viewer.gm:
                text = passages.public(text)
                for line in passages.since_hidden(text, page.body):
                    text = text.replace(line, "")
            shown[entry.revision] = reading.text_for(seat.snapshot, viewer, text)
    return shown


def _told(campaign: Campaign, entry: log.EntryView, wanted: Wanted) -> log.EntryView:
    def is_told(event: log.EventView) -> bool:
        return event.code != "retracted" and (wanted.bookkeeping or event.code in campaign.game.story)

    return entry.model_copy(update={"events": tuple(filter(is_told, entry.events))})


def _entries(campaign: Campaign, viewer: Viewer, wanted: Wanted) -> list[log.EntryView]:
    """What was undone is left out, and so is the undoing."""
    channels = ["main", "whisper", *["aside"] * wanted.asides, *["game"] * wanted.bookkeeping]
    found = history.candidates(campaign, viewer, wanted).order_by("revision")
    found = found.filter(kind=Entry.Kind.ACTION, channel__in=channels, omitted=False)
    if found[MOST_ENTRIES:].exists():
        raise TooLargeError("replay_too_long", most=f"{MOST_ENTRIES:,}")
    told = (_told(campaign, entry, wanted) for entry in history.matching(campaign, viewer, wanted, found))
    return [entry for entry in told if entry.events and not entry.undone]


def export(seat: Seat, wanted: Wanted) -> HttpResponse:
    campaign, zone = seat.campaign, _zone(wanted.zone)
    viewer = seat.as_gm().viewer if wanted.edition == "gm" else Viewer(language=seat.viewer.language)
    entries = _entries(campaign, viewer, wanted)
    night = next((each.name for each in history.nights(campaign) if each.id == wanted.night), None)
    title, handouts = " · ".join(filter(None, [campaign.name, night])), _handouts(seat, viewer, entries)
    if wanted.form != "html":
        dialect = transcripts.DIALECTS[wanted.form]
        text = transcripts.write(dialect, title, entries, handouts, viewer, campaign.game.words)
        return download(text, f"{title}.{dialect.suffix}", dialect.media_type)
    context = {
        "title": title,
        "entries": entries,
        "handouts": {
            key: markup.render(body, {}, partial(embedding.source, campaign)) for key, body in handouts.items()
        },
        "pictures": embedding.pictures(campaign, entries),
        "hues": transcripts.HUES,
        "system": campaign.system,
        "gm": viewer.gm,
    }
    with timezone.override(zone):
        return download(render_to_string("campaigns/replay.html", context), f"{title}.html", "text/html")
