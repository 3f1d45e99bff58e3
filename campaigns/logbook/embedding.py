"""The pictures that a replay carries within itself."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from PIL import Image as Pillow

from campaigns.logbook.log import EntryView
from campaigns.models import Campaign, Image
from rules.looks import Crop

MOST_BYTES = 30 * 2**20
"""Of portraits and backdrops. Those past it are left out."""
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


def source(campaign: Campaign, image_id: str) -> str:
    picture = _uploaded(campaign, image_id)
    return picture.source if picture else ""


def pictures(campaign: Campaign, entries: list[EntryView]) -> dict[str, Picture]:
    """Each portrait and backdrop once, by its id or its name, however often it is shown."""
    found: dict[str, Picture] = {}
    room = MOST_BYTES
    for values in (event.values for entry in entries for event in entry.events):
        image_id = values.get("image") or values.get("look", {}).get("portrait")
        key = image_id or values.get("backdrop")
        if (
            key
            and key not in found
            and room > 0
            and (picture := _uploaded(campaign, key) if image_id else _shipped(key))
        ):
            found[key] = picture
            room -= len(picture.source)
    return found
