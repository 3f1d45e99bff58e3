"""Takes a picture or a map file, and makes it the encounter's board."""

import io
from math import ceil
from typing import IO, Any

from PIL import Image as Pillow
from PIL import ImageOps
from pydantic import BaseModel, Field

from campaigns import images
from campaigns.models import Image
from combat.board import uvtt
from core.seats import Seat
from core.storage import commands, quotas, write_priority
from core.storage.writes import Receipt, Retry, Write, write
from rules.board.editing import BoardPlan, LoadMap
from rules.board.state import PICTURE_SIDE, TILE, CellSize, Picture
from rules.errors import InvalidError

CELLS_ALONG = 30
"""Of a picture's longer side, until the GM lines the grid up."""


class Wanted(BaseModel):
    metres: CellSize | None = Field(None, description="A cell's side. By default 1, or 1.5 for a map file.")
    dark: bool = False
    fog: bool = True


def _tile(picture: Pillow.Image, left: int, top: int) -> bytes:
    """Without loss: a lossy codec would smear a little of each unseen cell into its neighbours."""
    part = picture.crop((left, top, min(left + TILE, picture.width), min(top + TILE, picture.height)))
    flat, output = Pillow.new("RGB", part.size), io.BytesIO()
    flat.paste(part, mask=part)
    flat.save(output, "WEBP", lossless=True, quality=10, method=0)
    return output.getvalue()


def _cut_up(seat: Seat, upload: IO[bytes], across: float | None) -> tuple[Picture, list[Image]]:
    with images.opened(upload, images.MOST_MAP_PIXELS, images.MOST_WEBP_MAP_PIXELS) as whole:
        factor, full_width = ceil(max(whole.size) / PICTURE_SIDE), whole.width
        picture = images.reduced(whole, factor)
    if across is None:
        ImageOps.exif_transpose(picture, in_place=True)
    corners = [(left, top) for top in range(0, picture.height, TILE) for left in range(0, picture.width, TILE)]
    tiles = [Image(campaign=seat.campaign, webp=_tile(picture, *corner)) for corner in corners]
    grid = full_width / factor / across if across else max(picture.size) / CELLS_ALONG
    grid = min(max(0.01, grid), 2 * PICTURE_SIDE)
    return Picture(tiles=tuple(tile.id for tile in tiles), width=picture.width, height=picture.height, grid=grid), tiles


def _read(seat: Seat, upload: IO[bytes], metres: float | None) -> tuple[BoardPlan, Picture | None, list[Image]]:
    is_map = uvtt.is_one(upload.read(1000))
    upload.seek(0)
    if is_map:
        found = uvtt.read(upload.read())
        if not found.image:
            return found.plan(metres), None, []
        return found.plan(metres), *_cut_up(seat, io.BytesIO(found.image), found.resolution.map_size.x)
    try:
        picture, tiles = _cut_up(seat, upload, None)
    except InvalidError:
        raise InvalidError("not_a_map", field="file") from None
    return BoardPlan(width=picture.cells[0], height=picture.cells[1], metres=metres or 1, fog=True), picture, tiles


def load(seat: Seat, encounter: str, upload: IO[bytes], wanted: Wanted, retry: Retry | None = None) -> Receipt:
    """The picture is stored before the lock is taken, and removed again unless this write is the one that uses it."""
    seat.snapshot.encounter(encounter, seat.viewer)
    plan, picture, tiles = _read(seat.as_gm(), upload, wanted.metres)
    plan = plan.but(dark=wanted.dark, fog=wanted.fog)
    command, revision = LoadMap.model_construct(encounter=encounter, picture=picture, **dict(plan)), None

    def work(current: Write) -> dict[str, Any]:
        nonlocal revision
        quotas.charge(current.seat.campaign, seat.user, sum(len(tile.webp) for tile in tiles))
        result = commands.perform(current, [command])
        revision = current.entry.revision
        return result

    try:
        for tile in tiles:
            write_priority.give_way()
            tile.save(force_insert=True)
        return write(seat, work, retry, only_states=True)
    finally:
        if revision is None:
            Image.objects.filter(id__in=[tile.id for tile in tiles]).delete()
