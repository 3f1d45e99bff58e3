"""The pictures that a replay carries within itself."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from PIL import Image as Pillow

from campaigns.models import Image
from core.log import EntryView
from core.models import Campaign
from rules.core.looks import Crop
from rules.core.text import Language, say

MOST_BYTES = 30 * 2**20
"""Of all the pictures in one replay. It names those that are past this, in place of holding them."""
SHIPPED_SIZE = 1600, 560


class Picture(NamedTuple):
    source: str
    width: int
    height: int

    def face_box(self, crop: Crop | None) -> str:
        """The square to show, in the picture's own pixels."""
        if crop is None:
            side = min(self.width, self.height)
            return f"{(self.width - side) / 2:g} 0 {side} {side}"
        unit = max(self.width, self.height) / 100
        left = self.width / 2 + (crop.x - crop.size / 2 - 50) * unit
        top = self.height / 2 + (crop.y - crop.size / 2 - 50) * unit
        return f"{left:g} {top:g} {crop.size * unit:g} {crop.size * unit:g}"


def _as_data(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _uploaded(campaign: Campaign, image_id: str) -> Picture | None:
    image = Image.objects.filter(campaign=campaign, id=image_id, binned=None).first()
    if image is None:
        return None
    with Pillow.open(io.BytesIO(image.webp)) as opened:
        return Picture(_as_data(bytes(image.webp), "image/webp"), *opened.size)


def _shipped(name: str) -> Picture:
    drawing = Path(str(finders.find(f"backdrops/{name}.svg"))).read_bytes()
    return Picture(_as_data(drawing, "image/svg+xml"), *SHIPPED_SIZE)


class Album:
    """Collects the pictures of one replay while there is room, and the names of those that it had to leave out."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.room = MOST_BYTES
        self.left_out: list[str] = []

    def _take(self, image_id: str, name: str) -> Picture | None:
        if self.room <= 0:
            if name not in self.left_out:
                self.left_out.append(name)
            return None
        picture = _uploaded(self.campaign, image_id)
        if picture:
            self.room -= len(picture.source)
        return picture

    def in_handout(self, title: str, image_id: str) -> str:
        """Returns an address that holds the picture itself, or nothing if the picture is left out or gone."""
        picture = self._take(image_id, title)
        return picture.source if picture else ""

    def faces_and_backdrops(self, entries: list[EntryView], language: Language) -> dict[str, Picture]:
        """Returns each portrait and backdrop once, by its id or its name, however often it is shown."""
        found: dict[str, Picture] = {}
        for entry in entries:
            for event in entry.events:
                values = event.values
                image_id = values.get("image") or values.get("look", {}).get("portrait")
                backdrop = values.get("backdrop")
                if image_id and image_id not in found:
                    name = say(values.get("title") or values.get("speaker") or entry.author, language)
                    picture = self._take(image_id, name)
                    if picture:
                        found[image_id] = picture
                elif backdrop and not image_id and backdrop not in found:
                    found[backdrop] = _shipped(backdrop)
        return found
