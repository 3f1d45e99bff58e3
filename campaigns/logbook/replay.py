"""A game night as a document to keep: one HTML file that needs nothing else, or Markdown."""

import base64
import re
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any, Literal
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from pydantic import Field

from campaigns.journal import links, markup, passages, reading
from campaigns.logbook import history, log
from campaigns.membership.seats import Seat
from campaigns.models import Campaign, Entry, Image, Page, PageVersion
from campaigns.web.downloads import download
from rules.base import Line
from rules.characters import Viewer
from rules.errors import InvalidError, TooLargeError
from rules.events import NIGHT_BEGAN
from rules.text import fill, inert_markdown

MOST_ENTRIES = 20_000


class Wanted(history.Filter):
    edition: Literal["table", "gm"] = Field("table", description="The table's holds only what everyone could read.")
    form: Literal["html", "markdown"] = "html"
    zone: Line = Field("UTC", description="The time zone of its dates, such as `Asia/Taipei`.")


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InvalidError("invalid", field="zone") from None


def _embedded(campaign: Campaign, image_id: str) -> str:
    image = Image.objects.filter(campaign=campaign, id=image_id).first()
    return f"data:image/webp;base64,{base64.b64encode(image.webp).decode()}" if image else ""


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
            page = pages.filter(id=event.values["page"]).first() if event.code == "handout_shown" else None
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


def _markdown(context: dict[str, Any], viewer: Viewer, details: dict[str, Any]) -> Iterator[str]:
    yield f"# {inert_markdown(context['title'])}"
    for entry in context["entries"]:
        for event in entry.events:
            more = (
                fill(details[event.code], event.details, viewer.language)
                if event.details and event.code in details
                else ""
            )
            line = inert_markdown(
                " ".join(filter(None, [history.spoken(entry, event, viewer), log.working(event, viewer), more]))
            )
            lock = "🔒 " * entry.private
            if event.code == NIGHT_BEGAN:
                yield f"## {inert_markdown(event.values['name'])}"
            else:
                yield lock + line.replace("\n", "  \n") if event.code in history.TALK else f"> {lock}{line}"
            if body := context["handouts"].get(entry.revision):
                yield re.sub(r"(?m)^", "> ", inert_markdown(links.as_words(body)))


def export(seat: Seat, wanted: Wanted) -> HttpResponse:
    """What was undone is left out, and so is the undoing."""
    campaign, zone = seat.campaign, _zone(wanted.zone)
    viewer = seat.as_gm().viewer if wanted.edition == "gm" else Viewer(language=seat.viewer.language)
    found = history.candidates(campaign, viewer, wanted).filter(kind=Entry.Kind.ACTION).order_by("revision")
    if found[MOST_ENTRIES:].exists():
        raise TooLargeError("replay_too_long", most=f"{MOST_ENTRIES:,}")
    entries = [entry for entry in history.matching(campaign, viewer, wanted, found) if not entry.undone]
    night = next((each.name for each in history.nights(campaign) if each.id == wanted.night), None)
    title, handouts = " · ".join(filter(None, [campaign.name, night])), _handouts(seat, viewer, entries)
    context = {"title": title, "entries": entries, "handouts": handouts, "system": campaign.system, "gm": viewer.gm}
    if wanted.form == "markdown":
        text = "\n\n".join(_markdown(context, viewer, campaign.game.words.details))
        return download(f"{text}\n", f"{title}.md", "text/markdown")
    context["handouts"] = {key: markup.render(body, {}, partial(_embedded, campaign)) for key, body in handouts.items()}
    with timezone.override(zone):
        return download(render_to_string("campaigns/replay.html", context), f"{title}.html", "text/html")
