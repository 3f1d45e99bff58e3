"""Exports the log as a replay, a document to keep: one HTML file that needs nothing else, Markdown, or BBCode."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import Field

from campaigns import pictures
from campaigns.journal import markup, reading
from campaigns.log import embedded_pictures, history, line_pictures, transcripts
from campaigns.log.handouts import BBCodeWriter, MarkdownWriter
from campaigns.models import Page, PageVersion
from core import log
from core.markup import passages
from core.models import Campaign, Entry
from core.seats import Seat
from core.web.downloads import download
from rules.characters import Viewer
from rules.core.base import Line
from rules.core.looks import HUES
from rules.core.text import say
from rules.errors import InvalidError, TooLargeError

MOST_ENTRIES = 20_000


class ReplayOptions(history.Filter):
    """These options say what goes into a replay, and in which form it is written."""

    edition: Literal["table", "own", "gm"] = Field(
        "table", description="The table's edition holds only what everyone could read, and `own` all that you could."
    )
    form: Literal["html", "markdown", "bbcode"] = "html"
    asides: bool = False
    bookkeeping: bool = False
    zone: Line = Field("UTC", description="The replay's dates are in this time zone, such as `Asia/Taipei`.")


class Handout(NamedTuple):
    """A handout is a page as it was when the GM showed it to the table."""

    title: str
    body: str


@dataclass(frozen=True)
class _Replay:
    """This holds all that goes into a replay, whatever its form."""

    campaign: Campaign
    viewer: Viewer
    title: str
    entries: list[log.EntryView]
    handouts: dict[int, str]
    """These are written in the replay's form already. The key is the revision of the entry that showed each."""
    line_pictures: dict[int, str]
    """These are the addresses of the pictures that lines carry, by revision."""
    album: embedded_pictures.Album


def _time_zone(name: str) -> ZoneInfo:
    """Returns the time zone of this name. Raises InvalidError if there is none."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InvalidError("invalid", field="zone") from None


def _title(campaign: Campaign, night_id: int | None) -> str:
    """Returns the campaign's name, followed by the game night's if the replay is of one night."""
    names = [campaign.name]
    for night in history.nights(campaign):
        if night.id == night_id:
            names.append(night.name)
    return " · ".join(name for name in names if name)


def _events_to_tell(campaign: Campaign, entry: log.EntryView, options: ReplayOptions) -> tuple[log.EventView, ...]:
    """Returns the events of an entry that are part of the story, or all of them if bookkeeping is asked for."""
    events = []
    for event in entry.events:
        if event.code == "retracted":
            continue
        if options.bookkeeping or event.code in campaign.game.log.story:
            events.append(event)
    return tuple(events)


def _quote_to_tell(entry: log.EntryView, channels: list[str]) -> log.Quote | None:
    """Returns an entry's quote, unless that would bring back a line which the replay leaves out."""
    quote = entry.quote
    if quote is None or quote.omitted or quote.channel not in channels:
        return None
    return quote


def _entries(campaign: Campaign, viewer: Viewer, options: ReplayOptions) -> list[log.EntryView]:
    """Returns the entries of a replay, oldest first. Raises TooLargeError if there are too many.

    What was undone is left out, and so is the undoing.
    """
    channels = ["main", "whisper"]
    if options.asides:
        channels.append("aside")
    if options.bookkeeping:
        channels.append("game")

    candidates = history.candidate_entries(campaign, viewer, options).order_by("revision")
    candidates = candidates.filter(kind=Entry.Kind.ACTION, channel__in=channels, omitted=False)
    if candidates[MOST_ENTRIES:].exists():
        raise TooLargeError("replay_too_long", most=f"{MOST_ENTRIES:,}")

    entries = []
    for entry in history.matching_entries(campaign, viewer, options, candidates):
        events = _events_to_tell(campaign, entry, options)
        if events and not entry.undone:
            entries.append(entry.model_copy(update={"events": events, "quote": _quote_to_tell(entry, channels)}))
    return entries


def _version_shown(page: Page, entry: log.EntryView, event: log.EventView) -> PageVersion | None:
    """Returns the version of a page that a `handout_shown` event put on the screens, or None if it is deleted."""
    versions = page.versions.filter(public=True)
    if "version" in event.values:
        return versions.filter(id=event.values["version"]).first()
    # Format 1 did not note it. Showing a secret page made its first public version, just after the entry's time.
    just_after = entry.at + timedelta(seconds=1)
    return versions.filter(at__lte=just_after).order_by("at").last()


def _still_public_text(page: Page, version: PageVersion) -> str:
    """Returns the public text of an old version, less the lines that the GM has made secret since."""
    text = passages.without_secrets(version.body)
    for line in passages.lines_hidden_since(text, page.body):
        text = text.replace(line, "")
    return text


def _find_handout(seat: Seat, viewer: Viewer, entry: log.EntryView, event: log.EventView) -> Handout | None:
    """Returns what a `handout_shown` event put on the screens, or None if it is gone or secret from the viewer now."""
    pages = seat.campaign.pages.filter(id=event.values["page"], binned=None)
    if not viewer.gm:
        pages = pages.filter(visibility="table")
    page = pages.first()
    if page is None:
        return None
    version = _version_shown(page, entry, event)
    if version is None:
        return None

    if viewer.gm:
        text = version.body
    else:
        text = _still_public_text(page, version)
    return Handout(event.values["title"], reading.text_for(seat.snapshot, viewer, text))


def _handouts_by_revision(seat: Seat, viewer: Viewer, entries: list[log.EntryView]) -> dict[int, Handout]:
    """Returns the handouts that these entries showed, by the revision of each entry."""
    handouts = {}
    for entry in entries:
        for event in entry.events:
            if event.code != "handout_shown":
                continue
            handout = _find_handout(seat, viewer, entry, event)
            if handout is not None:
                handouts[entry.revision] = handout
    return handouts


def _write_handout(handout: Handout, form: str, album: embedded_pictures.Album, site: str) -> str:
    """Returns a handout in the replay's form. A forum's post cannot hold a picture, so BBCode gives its address."""

    def address_on_server(image_id: str) -> str:
        return urljoin(site, pictures.address(album.campaign.id, image_id))

    if form == "bbcode":
        return BBCodeWriter(address_on_server).write_page(handout.body)

    embedded_address = partial(album.image_address, handout.title)
    if form == "markdown":
        return MarkdownWriter(embedded_address).write_page(handout.body)
    return markup.render(handout.body, {}, embedded_address)


def _line_pictures(
    entries: list[log.EntryView], form: str, album: embedded_pictures.Album, site: str
) -> dict[int, str]:
    """Returns the address of each line's picture, by revision. As with a handout, BBCode points to the server."""
    campaign = album.campaign
    addresses = {}
    for entry in entries:
        if not entry.events[0].picture:
            continue
        if form == "bbcode":
            addresses[entry.revision] = urljoin(site, reverse("line_picture", args=[campaign.id, entry.revision]))
            continue
        # The line may have been retracted since it was read.
        image_id = line_pictures.image_id_in(campaign.entries.defer("before").get(revision=entry.revision))
        if image_id:
            addresses[entry.revision] = album.image_address(entry.author, image_id)
    return addresses


def _missing_pictures_notice(replay: _Replay) -> str:
    """Returns the sentences that name the pictures for which there was no room, or an empty string if all fitted."""
    if not replay.album.left_out:
        return ""
    sentences = _(
        "A replay holds %(most)d MB of pictures, so it lacks some for: %(names)s. "
        "Export one game night at a time to get them."
    )
    megabytes = embedded_pictures.MOST_BYTES // embedded_pictures.MEGABYTE
    names = say(replay.album.left_out, replay.viewer.language)
    return sentences % {"most": megabytes, "names": names}


def _text_download(replay: _Replay, dialect: transcripts.Dialect) -> HttpResponse:
    text = transcripts.write(
        dialect,
        title=replay.title,
        notice=_missing_pictures_notice(replay),
        entries=replay.entries,
        handouts=replay.handouts,
        line_pictures=replay.line_pictures,
        viewer=replay.viewer,
        words=replay.campaign.game.words,
    )
    return download(text, f"{replay.title}.{dialect.suffix}", dialect.media_type)


def _html_download(replay: _Replay, zone: ZoneInfo) -> HttpResponse:
    # The pictures are collected before the notice is written, since it names those that did not fit.
    faces_and_backdrops = replay.album.faces_and_backdrops(replay.entries, replay.viewer.language)
    context = {
        "title": replay.title,
        "entries": replay.entries,
        "handouts": replay.handouts,
        "line_pictures": replay.line_pictures,
        "pictures": faces_and_backdrops,
        "left_out": _missing_pictures_notice(replay),
        "hues": HUES,
        "system": replay.campaign.system,
        "gm": replay.viewer.gm,
    }
    with timezone.override(zone):
        html = render_to_string("campaigns/replay.html", context)
    return download(html, f"{replay.title}.html", "text/html")


def export(seat: Seat, options: ReplayOptions, site: str) -> HttpResponse:
    """Returns the replay as a download. `site` is the server's address, as the reader reaches it.

    Only the GM may ask for the GM's edition. The table's edition is the same whoever asks for it.
    """
    campaign = seat.campaign
    zone = _time_zone(options.zone)
    if options.edition == "gm":
        viewer = seat.require_gm().viewer
    elif options.edition == "own":
        viewer = seat.viewer
    else:
        viewer = Viewer(language=seat.viewer.language)

    entries = _entries(campaign, viewer, options)
    album = embedded_pictures.Album(campaign)
    handouts = {}
    for revision, handout in _handouts_by_revision(seat, viewer, entries).items():
        handouts[revision] = _write_handout(handout, options.form, album, site)

    attached = _line_pictures(entries, options.form, album, site)
    replay = _Replay(campaign, viewer, _title(campaign, options.night), entries, handouts, attached, album)
    if options.form == "html":
        return _html_download(replay, zone)
    return _text_download(replay, transcripts.DIALECTS[options.form])
