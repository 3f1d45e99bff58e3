"""Gives ids to the pictures and sounds that an adventure uses, and stores them one at a time."""

import io
from collections.abc import Callable
from pathlib import PurePosixPath

from accounts.keys import new_id
from campaigns import images, sounds
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.models import Image, Sound
from campaigns.pillow import MOST_MAP_PIXELS
from combat.board.uploads import cut_into_tiles
from core.markup import links
from core.markup.finding import Finder
from core.seats import Seat
from core.storage import quotas, write_priority
from rules.board.state import Picture
from rules.errors import InvalidError, RuleError
from table.adventures.contents import HEAD_FILE, Adventure, SavedPicture
from table.adventures.faults import checking

LONGEST_NAME = 500
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".avif")


class NewFiles:
    """Holds an adventure's pictures and sounds. Nothing is converted or stored until `store`, so a preview is cheap."""

    def __init__(self, seat: Seat, adventure: Adventure) -> None:
        self.seat = seat
        self.files = adventure.files
        self.adventure = adventure
        self.sounds: dict[str, Sound] = {}
        self.picture_ids: dict[tuple[str, int], str] = {}
        """This gives an image's id by its path, and by the side that it is shrunk to."""
        self.wanted_on_maps: dict[str, tuple[SavedPicture, int]] = {}
        """This gives each map's picture with the map's width in cells, by the map's id."""
        self.map_pictures: dict[str, Picture] = {}
        self.stored_ids: list[str] = []
        self.stored_bytes = 0

    @staticmethod
    def find_in(adventure: Adventure, path: str) -> str:
        """Returns the path of a file, which may have been moved. Raises InvalidError if the adventure lacks it."""
        if path in adventure.files:
            return path
        found = Finder(adventure.files).find(path, HEAD_FILE)
        if found is None:
            raise InvalidError("adventure_lacks", field="file", name=path)
        return found

    def find(self, path: str) -> str:
        return self.find_in(self.adventure, path)

    def sound(self, path: str) -> Sound:
        """Returns the unsaved sound that a file will be, under a name that the campaign does not have."""
        path = self.find(path)
        if path not in self.sounds:
            campaign = self.seat.campaign
            names = [sound.name for sound in (*campaign.sounds.all(), *self.sounds.values())]
            if len(names) >= sounds.MOST_SOUNDS:
                raise RuleError("too_many_sounds", most=sounds.MOST_SOUNDS)
            name = sounds.unused_name(sounds.name_from(path), names)
            with checking(path):
                self.sounds[path] = sounds.checked(campaign, name, io.BytesIO(self.files[path]()))
        return self.sounds[path]

    def music(self, path: str | None) -> str | None:
        return self.sound(path).id if path else None

    def address_in_page(self, path: str) -> str | None:
        """Returns how a page names a picture or a sound, or None for any other file."""
        suffix = PurePosixPath(path).suffix.lower()
        if suffix in PICTURE_SUFFIXES:
            return f"image:{self.picture(path)}"
        if suffix in links.SOUND_SUFFIXES:
            return self.sound(path).file_name
        return None

    def picture(self, path: str, side: int = IMAGE_SIDE) -> str:
        """Returns the id that a picture will have."""
        return self.picture_ids.setdefault((self.find(path), side), new_id())

    def portrait(self, path: str) -> str:
        return self.picture(path, images.PORTRAIT_SIDE)

    def put_under_map(self, map_id: str, picture: SavedPicture, width: int) -> None:
        self.wanted_on_maps[map_id] = (picture.but(file=self.find(picture.file)), width)

    def unused_paths(self) -> list[str]:
        """Returns the paths of the files that nothing has asked for, and which are therefore not stored."""
        used = {path for path, _ in self.picture_ids} | set(self.sounds)
        used |= {picture.file for picture, _ in self.wanted_on_maps.values()}
        return [path for path in self.files if path not in used]

    @property
    def picture_count(self) -> int:
        return len(self.picture_ids) + len(self.wanted_on_maps)

    def _save(self, image: Image) -> None:
        self.stored_bytes += len(image.webp)
        quotas.check(self.seat.campaign, self.stored_bytes)
        write_priority.give_way()
        image.save(force_insert=True)
        self.stored_ids.append(image.id)

    def store(self, step_done: Callable[[], None]) -> None:
        """Stores everything, outside the campaign's lock. The caller charges the campaign for `stored_bytes`."""
        taken_names = set(self.seat.campaign.images.values_list("name", flat=True))
        for (path, side), image_id in self.picture_ids.items():
            with checking(path):
                webp = images.keep_or_shrink(self.files[path](), side)
            image = Image(id=image_id, campaign=self.seat.campaign, webp=webp)
            has_larger_copy = side != IMAGE_SIDE and (path, IMAGE_SIDE) in self.picture_ids
            if path not in taken_names and not has_larger_copy:
                image.name = path[-LONGEST_NAME:]
            self._save(image)
            step_done()
        for map_id, (saved, width) in self.wanted_on_maps.items():
            self._store_map_picture(map_id, saved, width)
            step_done()
        for path, sound in self.sounds.items():
            self._store_sound(sound, self.files[path]())
            step_done()

    def _store_sound(self, sound: Sound, content: bytes) -> None:
        self.stored_bytes += sound.size
        quotas.check(self.seat.campaign, self.stored_bytes)
        sound.save(force_insert=True)
        self.stored_ids.append(sound.id)
        for piece in sounds.pieces_of(sound, io.BytesIO(content)):
            write_priority.give_way()
            piece.save(force_insert=True)

    def _store_map_picture(self, map_id: str, saved: SavedPicture, width: int) -> None:
        with checking(saved.file):
            content = io.BytesIO(self.files[saved.file]())
            cells_across = width + saved.x
            if saved.grid:
                with images.open_upload(content, MOST_MAP_PIXELS, images.MOST_WEBP_MAP_PIXELS) as original:
                    original_width = original.width
                cells_across = original_width / saved.grid
            picture, tiles = cut_into_tiles(self.seat, io.BytesIO(self.files[saved.file]()), cells_across)
        for tile in tiles:
            self._save(tile)
        # Dividing twice would change the grid by a rounding error.
        if saved.grid and abs(saved.grid - picture.grid) < 1e-6:
            picture = picture.but(grid=saved.grid)
        self.map_pictures[map_id] = picture.but(x=saved.x, y=saved.y)

    def discard(self) -> None:
        """Deletes what has been stored."""
        for file_id in self.stored_ids:
            write_priority.give_way()
            Image.objects.filter(id=file_id).delete()
            Sound.objects.filter(id=file_id).delete()
