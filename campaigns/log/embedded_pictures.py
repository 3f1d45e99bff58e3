"""Turns pictures into `data:` addresses, so that a replay can carry them within its one file."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders

from campaigns import drawings
from campaigns.models import Image
from campaigns.pillow import Pillow
from core.log import EntryView, EventView
from core.models import Campaign
from rules.core.looks import Crop, Voice
from rules.core.text import Language, say

MEGABYTE = 2**20
MOST_BYTES = 30 * MEGABYTE
"""Once a replay holds this much in pictures, it only names the rest."""
BACKDROP_WIDTH = 1600
BACKDROP_HEIGHT = 560
DRAWING_SIDE = 100


class Picture(NamedTuple):
    """A picture has a `data:` address as its source, and a size in pixels."""

    source: str
    width: int
    height: int

    def face_box(self, crop: Crop | None) -> str:
        """Returns the square of a portrait to show as a face, as an SVG `viewBox` in the picture's own pixels."""
        if crop is None:
            # The largest square that fits is taken from the middle of the top edge.
            side = min(self.width, self.height)
            return f"{(self.width - side) / 2:g} 0 {side} {side}"

        # A crop gives its centre and its size in per cent of the smallest square that holds the whole picture.
        # That square has the same middle as the picture, at 50 per cent each way.
        one_per_cent = max(self.width, self.height) / 100
        left = self.width / 2 + (crop.x - crop.size / 2 - 50) * one_per_cent
        top = self.height / 2 + (crop.y - crop.size / 2 - 50) * one_per_cent
        size = crop.size * one_per_cent
        return f"{left:g} {top:g} {size:g} {size:g}"


def _data_address(content: bytes, media_type: str) -> str:
    encoded = base64.b64encode(content).decode()
    return f"data:{media_type};base64,{encoded}"


def _uploaded_picture(campaign: Campaign, image_id: str) -> Picture | None:
    """Returns one of the campaign's images, or None if it is deleted or in the bin."""
    image = Image.objects.filter(campaign=campaign, id=image_id, binned=None).first()
    if image is None:
        return None
    content = bytes(image.webp)
    with Pillow.open(io.BytesIO(content)) as opened:
        return Picture(_data_address(content, "image/webp"), opened.width, opened.height)


def _shipped_backdrop(name: str) -> Picture:
    """Returns one of the backdrops that come with the program."""
    path = finders.find(f"backdrops/{name}.svg")
    content = Path(str(path)).read_bytes()
    return Picture(_data_address(content, "image/svg+xml"), BACKDROP_WIDTH, BACKDROP_HEIGHT)


def _add_drawing(pictures: dict[str, Picture], voice: Voice) -> None:
    """Adds a speaker's drawn portrait as `DRAWING-COLOUR`, unless it or their own portrait is there already."""
    key = f"{voice.drawing}-{voice.colour}"
    if voice.portrait in pictures or key in pictures:
        return
    svg = drawings.paint(voice.drawing, voice.colour)
    pictures[key] = Picture(_data_address(svg.encode(), "image/svg+xml"), DRAWING_SIDE, DRAWING_SIDE)


def _image_id_in(event: EventView) -> str | None:
    """Returns the id of the uploaded image that an event shows: a scene's backdrop or a speaker's portrait."""
    image_id: str | None = event.values.get("image")
    if not image_id:
        look = event.values.get("look", {})
        image_id = look.get("portrait")
    return image_id


class Album:
    """An album collects the pictures of one replay while there is room, and the names of those that it leaves out."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.bytes_left = MOST_BYTES
        self.left_out: list[str] = []

    def _add(self, image_id: str, name: str) -> Picture | None:
        """Returns an uploaded image and counts its size. Returns None if it is gone, or if there is no more room."""
        if self.bytes_left <= 0:
            if name not in self.left_out:
                self.left_out.append(name)
            return None
        picture = _uploaded_picture(self.campaign, image_id)
        if picture is not None:
            self.bytes_left -= len(picture.source)
        return picture

    def image_address(self, title: str, image_id: str) -> str:
        """Returns the `data:` address of an image, or an empty string if it is left out or gone."""
        picture = self._add(image_id, title)
        if picture is None:
            return ""
        return picture.source

    def faces_and_backdrops(self, entries: list[EntryView], language: Language) -> dict[str, Picture]:
        """Returns each portrait and backdrop once, by its id or its name, however often it is shown."""
        pictures: dict[str, Picture] = {}
        for entry in entries:
            for event in entry.events:
                image_id = _image_id_in(event)
                backdrop = event.values.get("backdrop")
                if not image_id:
                    if backdrop and backdrop not in pictures:
                        pictures[backdrop] = _shipped_backdrop(backdrop)
                elif image_id not in pictures:
                    name = event.values.get("title") or event.values.get("speaker") or entry.author
                    picture = self._add(image_id, say(name, language))
                    if picture is not None:
                        pictures[image_id] = picture
                if event.spoken and event.manner != "narration":
                    _add_drawing(pictures, event.voice(entry.author))
        return pictures
