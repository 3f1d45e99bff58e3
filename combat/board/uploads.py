"""This module makes a map's board from an uploaded picture or Universal VTT map."""

import io
from math import ceil
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext
from pydantic import Field

from campaigns import images
from campaigns.models import Image
from campaigns.pillow import MOST_MAP_PIXELS, ImageOps, Pillow
from combat.board import uvtt
from core.seats import Seat
from core.storage import commands, quotas, write_priority
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.board.cells import Cells
from rules.board.editing import BoardPlan, LoadMap
from rules.board.map_commands import CreateMapFromUpload, MapPlan
from rules.board.segments import Line
from rules.board.state import COARSEST_GRID, FINEST_GRID, PICTURE_SIDE, TILE, Picture
from rules.board.stored import CellSize
from rules.core.base import Lenient
from rules.core.commands.base import Command
from rules.errors import InvalidError
from rules.views.visible_map import MapAddress

DEFAULT_CELLS_ALONG = 30
"""A plain picture has this many cells along its longer side, until the GM lines the grid up."""
BYTES_TO_RECOGNISE = 1000
"""This much of a file is read to tell a map from a picture."""


class MapOptions(Lenient):
    """These are the form fields that come with an upload."""

    metres: CellSize | None = Field(
        None, description="This is the length of a cell's side. The default is 1, or 1.5 for a map file."
    )
    dark: bool | None = Field(None, description="By default, a map is dark if its file says that its light is dim.")
    fog: bool = True
    darkness_hides: bool = False


class UploadedMap(NamedTuple):
    """This is what an upload holds. The picture's tiles have not been saved yet."""

    plan: BoardPlan
    picture: Picture | None
    tiles: list[Image]
    outlines: tuple[Line, ...] = ()
    objects: Cells = 0
    lacks_its_picture: bool = False
    """The file names a picture, and does not hold it."""


class MapReceipt(Receipt):
    """The answer to the upload of a map."""

    warnings: list[str] = Field(description="Each is a sentence about something that the GM should check.")


def _encode_tile(image: "Pillow.Image", left: int, top: int) -> bytes:
    """Returns the tile that has its top left corner at this pixel, as WebP. Transparent parts become black."""
    right = min(left + TILE, image.width)
    bottom = min(top + TILE, image.height)
    cropped = image.crop((left, top, right, bottom))
    opaque = Pillow.new("RGB", cropped.size)
    opaque.paste(cropped, mask=cropped)
    output = io.BytesIO()
    # A lossy codec would smear a little of each unseen cell into its neighbours.
    # Without loss, a low `quality` and `method` only trade a larger file for speed.
    opaque.save(output, "WEBP", lossless=True, quality=10, method=0)
    return output.getvalue()


def cut_into_tiles(seat: Seat, file: IO[bytes], cells_across: float | None) -> tuple[Picture, list[Image]]:
    """Shrinks a picture to a size that can be stored, and returns it with its unsaved tiles.

    A map file says how many `cells_across` its picture is. For a plain picture that is None.
    """
    with images.open_upload(file, MOST_MAP_PIXELS, images.MOST_WEBP_MAP_PIXELS) as original:
        original_width = original.width
        shrink_factor = ceil(max(original.size) / PICTURE_SIDE)
        image = images.reduce_to_srgb(original, shrink_factor)
    if cells_across is None:
        # A photo is turned upright. A map's picture is not, because its walls are drawn on it as it is stored.
        ImageOps.exif_transpose(image, in_place=True)

    tiles = []
    for top in range(0, image.height, TILE):
        for left in range(0, image.width, TILE):
            tiles.append(Image(campaign=seat.campaign, webp=_encode_tile(image, left, top)))

    if cells_across:
        pixels_per_cell = original_width / shrink_factor / cells_across
    else:
        pixels_per_cell = max(image.size) / DEFAULT_CELLS_ALONG
    pixels_per_cell = min(max(FINEST_GRID, pixels_per_cell), COARSEST_GRID)
    tile_ids = tuple(tile.id for tile in tiles)
    picture = Picture(tiles=tile_ids, width=image.width, height=image.height, grid=pixels_per_cell)
    return picture, tiles


def _read_map_file(seat: Seat, upload: IO[bytes], metres: float | None) -> UploadedMap:
    """Reads a Universal VTT map, which may or may not have a picture."""
    map_file = uvtt.read(upload.read())
    plan = map_file.plan(metres)
    uploaded = UploadedMap(plan, None, [], map_file.outlines(), map_file.object_cells())
    picture_bytes = map_file.picture_bytes()
    if picture_bytes is None:
        return uploaded._replace(lacks_its_picture=bool(map_file.image))
    picture, tiles = cut_into_tiles(seat, io.BytesIO(picture_bytes), map_file.resolution.map_size.x)
    return uploaded._replace(picture=picture, tiles=tiles)


def _read_picture(seat: Seat, upload: IO[bytes], metres: float | None) -> UploadedMap:
    """Reads a plain picture as a board without walls. Raises `not_a_map` if the file is no picture."""
    try:
        picture, tiles = cut_into_tiles(seat, upload, None)
    except InvalidError:
        raise InvalidError("not_a_map", field="file") from None
    width, height = picture.board_size
    plan = BoardPlan(width=width, height=height, metres=metres or 1, fog=True)
    return UploadedMap(plan, picture, tiles)


def _read_upload(seat: Seat, upload: IO[bytes], metres: float | None) -> UploadedMap:
    first_bytes = upload.read(BYTES_TO_RECOGNISE)
    upload.seek(0)
    if uvtt.looks_like_map(first_bytes):
        return _read_map_file(seat, upload, metres)
    return _read_picture(seat, upload, metres)


def _warnings(uploaded: UploadedMap, options: MapOptions, kept_pins: int) -> list[str]:
    """Returns a sentence for each thing in an upload that may not be as the GM expects."""
    warnings = []
    if uploaded.lacks_its_picture:
        warnings.append(
            gettext("The file does not hold its picture, so the map has none. Export it again with the picture inside.")
        )
    if uploaded.plan.dark and options.dark is None:
        warnings.append(gettext("The file's light is dim, so the map is dark. You can change that in its settings."))
    open_count = sum(door.open for door in uploaded.plan.doors)
    if open_count:
        sentence = gettext("Doors that came in open: %(count)s. They may be windows, which nobody should walk through.")
        warnings.append(sentence % {"count": open_count})
    if kept_pins:
        sentence = gettext("Pins that were kept from the old map: %(count)s. Check that each is still in its place.")
        warnings.append(sentence % {"count": kept_pins})
    return warnings


def load_map(
    seat: Seat, at: MapAddress | MapPlan, upload: IO[bytes], options: MapOptions, retry: Retry | None
) -> MapReceipt:
    """Replaces a map's board with an upload, or makes a new map of it if `at` is a plan. Only the GM may do this.

    Saving a picture is slow, so its tiles are saved before the campaign's lock is taken. They are deleted again if the
    command is refused, or if the request is a retry of one that has already been carried out.
    """
    uploaded = _read_upload(seat.require_gm(), upload, options.metres)
    tiles = uploaded.tiles
    is_dark = uploaded.plan.dark if options.dark is None else options.dark
    plan = uploaded.plan.but(dark=is_dark, fog=options.fog, darkness_hides=options.darkness_hides)
    fields: dict[str, Any] = dict(plan)
    if isinstance(at, MapAddress):
        fields[at.kind] = at.id
    # The plan has been validated already, and it may have thousands of walls.
    contents = LoadMap.model_construct(
        picture=uploaded.picture, outlines=uploaded.outlines, objects=uploaded.objects, **fields
    )
    command: Command = contents
    if isinstance(at, MapPlan):
        command = CreateMapFromUpload.model_construct(name=at.name, contents=contents)
    tiles_are_used = False

    def charge_and_perform(open_write: Write) -> dict[str, Any]:
        """Counts the tiles against the storage quota, and runs the command. This happens under the lock."""
        nonlocal tiles_are_used
        byte_count = sum(len(tile.webp) for tile in tiles)
        quotas.charge(open_write.seat.campaign, seat.user, byte_count)
        result = commands.perform(open_write, [command])
        tiles_are_used = True
        return result

    try:
        for tile in tiles:
            # Commands at any table go first, so that an upload does not hold up play.
            write_priority.give_way()
            tile.save(force_insert=True)
        receipt = run_write(seat, charge_and_perform, retry, only_states=True)
        warnings = _warnings(uploaded, options, kept_pins=receipt.result.get("pins", 0))
        return MapReceipt(revision=receipt.revision, result=receipt.result, warnings=warnings)
    finally:
        if not tiles_are_used:
            Image.objects.filter(id__in=[tile.id for tile in tiles]).delete()
