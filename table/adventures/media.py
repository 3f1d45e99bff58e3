"""Names the pictures and sounds that an adventure uses. Each is read only when the zip comes to it."""

import io
from collections.abc import Callable
from functools import partial

from campaigns import sounds
from campaigns.models import Image, Sound
from campaigns.pillow import Pillow
from core.models import Campaign
from rules.board.state import TILE, Picture
from table.adventures.contents import PICTURES_FOLDER, SOUNDS_FOLDER
from table.adventures.names import UniqueNames, safe_name


def _image_bytes(image_id: str) -> bytes:
    # A picture may be erased while the export is under way, and then comes out empty.
    return bytes(Image.objects.filter(id=image_id).values_list("webp", flat=True).first() or b"")


def _sound_bytes(sound: Sound) -> bytes:
    return b"".join(sounds.read(sound))


def _joined_tiles(picture: Picture) -> bytes:
    """Returns a map's picture as one WebP file. It is lossless, so that no room is smeared into the next."""
    whole = Pillow.new("RGB", (picture.width, picture.height))
    for number, tile_id in enumerate(picture.tiles):
        row, column = divmod(number, picture.columns)
        content = _image_bytes(tile_id)
        if content:
            whole.paste(Pillow.open(io.BytesIO(content)), (column * TILE, row * TILE))
    output = io.BytesIO()
    whole.save(output, "WEBP", lossless=True, quality=10, method=0)
    return output.getvalue()


class Media:
    """Collects an adventure's files. A picture is named after the first thing that shows it."""

    def __init__(self, campaign: Campaign) -> None:
        self.image_ids = set(campaign.images.values_list("id", flat=True))
        self.files: dict[str, Callable[[], bytes]] = {}
        self.paths: dict[str, str] = {}
        """These are the paths of the files, by the ids of their images and sounds."""
        self.picture_names = UniqueNames(" ")
        self.sound_names = UniqueNames(" ")

    def add_picture(self, name: str, read: Callable[[], bytes]) -> str:
        """Adds a WebP file, and returns its path."""
        path = f"{PICTURES_FOLDER}/{self.picture_names.take(safe_name(name))}.webp"
        self.files[path] = read
        return path

    def image(self, image_id: str | None, name: str) -> str | None:
        """Returns the path of one of the campaign's images, or None if it has no such image."""
        if image_id is None or image_id not in self.image_ids:
            return None
        if image_id not in self.paths:
            self.paths[image_id] = self.add_picture(name, partial(_image_bytes, image_id))
        return self.paths[image_id]

    def map_picture(self, picture: Picture, name: str) -> str:
        return self.add_picture(name, partial(_joined_tiles, picture))

    def add_sound(self, sound: Sound) -> str:
        """Adds a sound, and returns its path."""
        path = f"{SOUNDS_FOLDER}/{self.sound_names.take(safe_name(sound.name))}{sound.suffix}"
        self.paths[sound.id] = path
        self.files[path] = partial(_sound_bytes, sound)
        return path
