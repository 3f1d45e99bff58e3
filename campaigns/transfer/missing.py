"""Naming the images that a campaign's file should hold and does not."""

from collections.abc import Iterable

from django.db.models import TextField
from django.db.models.functions import Cast

from campaigns.transfer.contents import image_file
from campaigns.transfer.reading import Source
from core import log
from core.models import Campaign
from core.web.language import current_language
from rules.core.events import GM_ONLY, Event
from rules.core.text import fill

CODES = ("image_missing", "image_missing_from")


class MissingImages:
    """Collects, as an import goes, the images that something shows and the zip lacks."""

    def __init__(self, source: Source) -> None:
        self.present = {source.ids[key] for key in source.pictures}
        self.shown_in: dict[str, list[str]] = {}
        """The names of the things that show each missing image. Its id is as in the file, since it got no new one."""
        self.has_list = "images" in source.head.model_fields_set
        for image in source.head.images:
            if image.id not in source.pictures:
                self.shown_in[image.id] = []

    def check(self, images: Iterable[str | None], name: str = "") -> None:
        for image in images:
            if not image or image in self.present:
                continue
            if self.has_list and image not in self.shown_in:
                # The GM deleted it for good before the export, so the zip is as it was made.
                continue
            names = self.shown_in.setdefault(image, [])
            if name and name not in names:
                names.append(name)

    def events(self) -> list[Event]:
        events = []
        for image, names in sorted(self.shown_in.items()):
            code = "image_missing_from" if names else "image_missing"
            events.append(Event(code=code, values={"file": image_file(image), "names": names}, readers=GM_ONLY))
        return events


def warnings_of(campaign: Campaign) -> list[str]:
    """Returns what the latest import found missing. It is read from the log, so that a retry gets the same answer."""
    entries = campaign.entries.alias(text=Cast("events", TextField())).order_by("-revision")
    entry = entries.filter(text__contains='"campaign_imported"').first()
    if entry is None:
        return []
    sentences = campaign.game.words.events
    missing = [event for event in log.events_of(entry) if event.code in CODES]
    return [fill(sentences[event.code], event.values, current_language()) for event in missing]
