"""A game night as a document to keep: one HTML file that needs nothing else, Markdown, or BBCode."""

from datetime import timedelta
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import Field

from campaigns import pictures
from campaigns.journal import markup, reading
from campaigns.log import embedded_pictures, history, transcripts
from campaigns.log.handouts import BBCodeWriter, MarkdownWriter
from campaigns.models import Page, PageVersion
from core import log
from core.markup import passages
from core.models import Campaign, Entry
from core.seats import Seat
from core.web.downloads import download
from rules.characters import Viewer
from rules.core.base import Line
from rules.core.text import say
from rules.errors import InvalidError, TooLargeError

MOST_ENTRIES = 20_000


class Wanted(history.Filter):
    edition: Literal["table", "gm"] = Field("table", description="The table's holds only what everyone could read.")
    form: Literal["html", "markdown", "bbcode"] = "html"
    asides: bool = False
    bookkeeping: bool = False
    zone: Line = Field("UTC", description="The time zone of its dates, such as `Asia/Taipei`.")


class Handout(NamedTuple):
    title: str
    body: str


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


def _handouts(seat: Seat, viewer: Viewer, entries: list[log.EntryView]) -> dict[int, Handout]:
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
            shown[entry.revision] = Handout(event.values["title"], reading.text_for(seat.snapshot, viewer, text))
    return shown


def _told(campaign: Campaign, entry: log.EntryView, wanted: Wanted) -> log.EntryView:
    def is_told(event: log.EventView) -> bool:
        return event.code != "retracted" and (wanted.bookkeeping or event.code in campaign.game.log.story)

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


def _left_out(album: embedded_pictures.Album, viewer: Viewer) -> str:
    """Returns the sentences that name the pictures for which there was no room, if there are any."""
    if not album.left_out:
        return ""
    sentences = _(
        "A replay holds %(most)d MB of pictures, so it lacks some for: %(names)s. "
        "Export one game night at a time to get them."
    )
    return sentences % {"most": embedded_pictures.MOST_BYTES // 2**20, "names": say(album.left_out, viewer.language)}


def _written(handout: Handout, form: str, album: embedded_pictures.Album, site: str) -> str:
    """Returns a handout in the replay's form. A forum's post cannot hold a picture, so BBCode gives its address."""
    if form == "bbcode":
        writer = BBCodeWriter(lambda image_id: urljoin(site, pictures.address(album.campaign.id, image_id)))
        return writer.page(handout.body)
    embedded = partial(album.in_handout, handout.title)
    if form == "markdown":
        return MarkdownWriter(embedded).page(handout.body)
    return markup.render(handout.body, {}, embedded)


def export(seat: Seat, wanted: Wanted, site: str) -> HttpResponse:
    """Returns the replay as a download. `site` is the server's address, as the reader reaches it."""
    campaign, zone = seat.campaign, _zone(wanted.zone)
    viewer = seat.as_gm().viewer if wanted.edition == "gm" else Viewer(language=seat.viewer.language)
    entries = _entries(campaign, viewer, wanted)
    night = next((each.name for each in history.nights(campaign) if each.id == wanted.night), None)
    title = " · ".join(filter(None, [campaign.name, night]))
    album = embedded_pictures.Album(campaign)
    shown = _handouts(seat, viewer, entries)
    handouts = {revision: _written(handout, wanted.form, album, site) for revision, handout in shown.items()}
    if wanted.form != "html":
        dialect = transcripts.DIALECTS[wanted.form]
        notice = _left_out(album, viewer)
        text = transcripts.write(dialect, title, entries, handouts, viewer, campaign.game.words, notice)
        return download(text, f"{title}.{dialect.suffix}", dialect.media_type)
    context = {
        "title": title,
        "entries": entries,
        "handouts": handouts,
        "pictures": album.faces_and_backdrops(entries, viewer.language),
        "left_out": _left_out(album, viewer),
        "hues": transcripts.HUES,
        "system": campaign.system,
        "gm": viewer.gm,
    }
    with timezone.override(zone):
        return download(render_to_string("campaigns/replay.html", context), f"{title}.html", "text/html")
