"""A board's picture, with every pixel blanked that is not wholly within cells that the viewer knows."""

import io
from dataclasses import dataclass
from hashlib import blake2b
from math import ceil, floor

from PIL import Image as Pillow

from campaigns.models import Image
from core.live import parts
from rules.board import cells
from rules.board.board_state import BoardState
from rules.board.cells import Cells
from rules.board.state import EVERYWHERE, TILE, Picture


@dataclass(frozen=True)
class Tile:
    picture: Picture
    number: int
    known: Cells

    @property
    def corner(self) -> tuple[int, int]:
        row, column = divmod(self.number, self.picture.columns)
        return column * TILE, row * TILE

    @property
    def size(self) -> tuple[int, int]:
        left, top = self.corner
        return min(TILE, self.picture.width - left), min(TILE, self.picture.height - top)

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Its left, top, width and height, in cells."""
        picture, (left, top), (width, height) = self.picture, self.corner, self.size
        return (
            left / picture.grid - picture.x,
            top / picture.grid - picture.y,
            width / picture.grid,
            height / picture.grid,
        )

    @property
    def under(self) -> Cells:
        left, top, width, height = self.box
        return cells.block(floor(left), floor(top), floor(left + width), floor(top + height))

    @property
    def version(self) -> str:
        """Changes just when its pixels do."""
        return blake2b(
            self.picture.fingerprint + b"%d %x" % (self.number, self.known & self.under), digest_size=8
        ).hexdigest()

    def pixels(self, campaign_id: str) -> Pillow.Image:
        picture, (left, top) = self.picture, self.corner
        found = Pillow.new("RGB", self.size)
        stored = Image.objects.filter(campaign=campaign_id, id=picture.tiles[self.number]).first()
        if stored:
            with Pillow.open(io.BytesIO(stored.webp)) as tile:
                found.paste(tile)
        for y, first, last in cells.runs(self.under & ~self.known):
            start = floor((first + picture.x) * picture.grid) - left, floor((y + picture.y) * picture.grid) - top
            end = ceil((last + 1 + picture.x) * picture.grid) - left, ceil((y + 1 + picture.y) * picture.grid) - top
            found.paste((0, 0, 0), (*start, *end))
        if self.known != EVERYWHERE:
            found.paste((0, 0, 0), (-left, -top, ceil(picture.x * picture.grid) - left, TILE))
            found.paste((0, 0, 0), (-left, -top, TILE, ceil(picture.y * picture.grid) - top))
        return found


def tiles(ground: BoardState, whole: bool) -> list[Tile]:
    """Those of which the viewer may see anything."""
    picture = ground.board.picture
    if picture is None:
        return []
    every = (Tile(picture, number, EVERYWHERE if whole else ground.known) for number in range(len(picture.tiles)))
    return [tile for tile in every if whole or tile.known & tile.under]


def _encoded(picture: Pillow.Image) -> bytes:
    output = io.BytesIO()
    picture.save(output, "WEBP", quality=85, method=1)
    return output.getvalue()


def tile_bytes(campaign_id: str, tile: Tile) -> bytes:
    """Every player asks for the same one at the same moment."""
    key = ("tile", campaign_id, tile.version)
    part = parts.CACHE.get(key)
    if part is None:
        part = parts.CACHE.keep(key, parts.Part(_encoded(tile.pixels(campaign_id))))
    return part.content


def whole_bytes(campaign_id: str, picture: Picture, shown: list[Tile]) -> bytes:
    whole = Pillow.new("RGB", (picture.width, picture.height))
    for tile in shown:
        whole.paste(tile.pixels(campaign_id), tile.corner)
    return _encoded(whole)
