"""This module serves the picture under a board, without the parts that the viewer has not seen.

The picture is stored as square tiles. Every pixel that is not wholly within cells that the viewer knows is made black
on the server, so a player's browser never receives the rest of the map.
"""

from __future__ import annotations

import io
from dataclasses import dataclass
from hashlib import blake2b
from math import ceil, floor

from campaigns.models import Image
from campaigns.pillow import Pillow
from core.live import parts
from rules.board import cells
from rules.board.board_state import BoardState
from rules.board.cells import Cells
from rules.board.state import TILE, Picture
from rules.board.stored import EVERYWHERE

BLACK = (0, 0, 0)


@dataclass(frozen=True)
class Tile:
    """This is one tile of a picture, as one viewer may see it."""

    picture: Picture
    number: int
    """Tiles are numbered from 0, row by row."""
    known: Cells
    """These are the cells of the whole board that the viewer knows, as a bit for each cell."""

    @property
    def corner(self) -> tuple[int, int]:
        """Returns the tile's left and top within the picture, in pixels."""
        row, column = divmod(self.number, self.picture.columns)
        return column * TILE, row * TILE

    @property
    def size(self) -> tuple[int, int]:
        """Returns the tile's width and height in pixels. The picture's right and bottom edges may cut it short."""
        left, top = self.corner
        width = min(TILE, self.picture.width - left)
        height = min(TILE, self.picture.height - top)
        return width, height

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Returns the tile's left, top, width and height on the board, in cells."""
        picture = self.picture
        left, top = self.corner
        width, height = self.size
        # `grid` is the side of a cell in pixels. The first cell begins `x` and `y` of a cell into the picture.
        return (
            left / picture.grid - picture.x,
            top / picture.grid - picture.y,
            width / picture.grid,
            height / picture.grid,
        )

    @property
    def under(self) -> Cells:
        """Returns the cells that the tile covers, wholly or in part."""
        left, top, width, height = self.box
        return cells.block(floor(left), floor(top), floor(left + width), floor(top + height))

    @property
    def version(self) -> str:
        """Returns a digest that changes just when the tile's pixels do. What is revealed elsewhere leaves it alone."""
        known_here = self.known & self.under
        identity = self.picture.fingerprint + b"%d %x" % (self.number, known_here)
        return blake2b(identity, digest_size=8).hexdigest()

    def pixels(self, campaign_id: str) -> Pillow.Image:
        """Returns the tile's image, in which all that the viewer does not know is black."""
        canvas = Pillow.new("RGB", self.size)
        stored = Image.objects.filter(campaign=campaign_id, id=self.picture.tiles[self.number]).first()
        if stored:
            with Pillow.open(io.BytesIO(stored.webp)) as stored_image:
                canvas.paste(stored_image)
        self._black_out_unknown_cells(canvas)
        if self.known != EVERYWHERE:
            self._black_out_margins(canvas)
        return canvas

    def _black_out_unknown_cells(self, canvas: Pillow.Image) -> None:
        picture = self.picture
        tile_left, tile_top = self.corner
        for y, first_x, last_x in cells.runs(self.under & ~self.known):
            # Each edge is rounded outwards, so a pixel that is partly in an unknown cell goes black too.
            left = floor((first_x + picture.x) * picture.grid) - tile_left
            top = floor((y + picture.y) * picture.grid) - tile_top
            right = ceil((last_x + 1 + picture.x) * picture.grid) - tile_left
            bottom = ceil((y + 1 + picture.y) * picture.grid) - tile_top
            canvas.paste(BLACK, (left, top, right, bottom))

    def _black_out_margins(self, canvas: Pillow.Image) -> None:
        """Covers the strips to the left of the first column and above the first row, which belong to no cell."""
        picture = self.picture
        tile_left, tile_top = self.corner
        grid_left = ceil(picture.x * picture.grid) - tile_left
        grid_top = ceil(picture.y * picture.grid) - tile_top
        canvas.paste(BLACK, (-tile_left, -tile_top, grid_left, TILE))
        canvas.paste(BLACK, (-tile_left, -tile_top, TILE, grid_top))


def tiles(board_state: BoardState, whole: bool) -> list[Tile]:
    """Returns the tiles of which the viewer may see anything. With `whole`, all are returned and nothing is hidden."""
    picture = board_state.board.picture
    if picture is None:
        return []
    known = EVERYWHERE if whole else board_state.known
    visible_tiles = []
    for number in range(len(picture.tiles)):
        tile = Tile(picture, number, known)
        if whole or known & tile.under:
            visible_tiles.append(tile)
    return visible_tiles


def _as_webp(image: Pillow.Image) -> bytes:
    output = io.BytesIO()
    # Method 1 is among the quickest, and players are waiting for the result.
    image.save(output, "WEBP", quality=85, method=1)
    return output.getvalue()


def tile_bytes(campaign_id: str, tile: Tile) -> bytes:
    """Returns a tile as a WebP file. It is cached, since every player asks for the same one at the same moment."""
    key = ("tile", campaign_id, tile.version)
    part = parts.CACHE.get(key)
    if part is None:
        webp = _as_webp(tile.pixels(campaign_id))
        part = parts.CACHE.keep(key, parts.Part(webp))
    return part.content


def whole_bytes(campaign_id: str, picture: Picture, shown: list[Tile]) -> bytes:
    """Returns the whole picture as one WebP file. It is black wherever none of these tiles shows anything."""
    canvas = Pillow.new("RGB", (picture.width, picture.height))
    for tile in shown:
        canvas.paste(tile.pixels(campaign_id), tile.corner)
    return _as_webp(canvas)
