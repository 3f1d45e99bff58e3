"""Tells the GM about the images that an imported file should hold and does not."""

from collections.abc import Iterable

from django.db.models import TextField
from django.db.models.functions import Cast

from campaigns.transfer.contents import image_file
from campaigns.transfer.reading import CampaignReader
from core import log
from core.models import Campaign
from core.web.language import current_language
from rules.core.events import GM_ONLY, Event
from rules.core.text import fill

MISSING_IMAGE_CODES = ("image_missing", "image_missing_from")


class MissingImages:
    """Collects, as an import goes, the images that something shows and the zip lacks."""

    def __init__(self, reader: CampaignReader) -> None:
        self.present_ids = {reader.new_ids[old_id] for old_id in reader.image_paths}
        self.file_lists_its_images = "images" in reader.head.model_fields_set
        self.shown_in: dict[str, list[str]] = {}
        """This names the things that show each missing image. Such an image gets no new id, so it keeps the file's."""
        for image in reader.head.images:
            if image.id not in reader.image_paths:
                self.shown_in[image.id] = []

    def note_uses(self, image_ids: Iterable[str | None], name: str = "") -> None:
        """Notes which of these images are missing. `name` is that of the character or page that shows them."""
        for image_id in image_ids:
            if not image_id or image_id in self.present_ids:
                continue
            if self.file_lists_its_images and image_id not in self.shown_in:
                # The GM deleted this image for good before the export, so the zip has lost nothing.
                continue
            names = self.shown_in.setdefault(image_id, [])
            if name and name not in names:
                names.append(name)

    def events(self) -> list[Event]:
        """Returns one event for the GM about each missing image."""
        events = []
        for image_id, names in sorted(self.shown_in.items()):
            code = "image_missing_from" if names else "image_missing"
            events.append(Event(code=code, values={"file": image_file(image_id), "names": names}, readers=GM_ONLY))
        return events


def warnings_of(campaign: Campaign) -> list[str]:
    """Returns a sentence for each image that the latest import missed.

    The sentences come from the log, so that a request that is sent again gets the same answer.
    """
    entries = campaign.entries.alias(text=Cast("events", TextField())).order_by("-revision")
    import_entry = entries.filter(text__contains='"campaign_imported"').first()
    if import_entry is None:
        return []
    warnings = []
    for event in log.events_of(import_entry):
        if event.code in MISSING_IMAGE_CODES:
            sentence = campaign.game.words.events[event.code]
            warnings.append(fill(sentence, event.values, current_language()))
    return warnings
