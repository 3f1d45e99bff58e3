"""Uploaded pictures are decoded and written again, so that only pixels are ever served."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from math import ceil
from threading import Lock
from typing import IO

from django.http import HttpResponse
from PIL import Image as Pillow
from PIL import ImageOps
from PIL.ExifTags import Base

from campaigns.models import Campaign, Image
from rules.errors import InvalidError, MissingError, TooLargeError

MOST_PIXELS = 65_000_000
MOST_WEBP_PIXELS = 25_000_000
"""Its decoder holds four copies of a picture."""
MOST_MAP_PIXELS = 130_000_000
MOST_WEBP_MAP_PIXELS = 36_000_000
LONGEST_SIDE = 30_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
STRIP_PIXELS = 1_000_000

_converting = Lock()
"""One at a time, since the largest takes half a gigabyte."""

Pillow.MAX_IMAGE_PIXELS = MOST_MAP_PIXELS
# Blocks of this size are mapped one by one, and so go back to the system. Smaller ones would stay with their thread.
Pillow.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]


def _check_size(picture: Pillow.Image, most: int, most_of_webp: int) -> None:
    most = most_of_webp if picture.format == "WEBP" else most
    if picture.width * picture.height > most:
        raise TooLargeError("too_many_pixels", field="file", most=f"{most:,}")
    if max(picture.size) > LONGEST_SIDE:
        raise TooLargeError("image_too_long", field="file", most=f"{LONGEST_SIDE:,}")


@contextmanager
def opened(upload: IO[bytes], most: int, most_of_webp: int) -> Iterator[Pillow.Image]:
    """It is decoded within this block, so that is where a damaged file is refused."""
    try:
        with _converting, closing(Pillow.open(upload, formats=FORMATS)) as picture:
            _check_size(picture, most, most_of_webp)
            yield picture
    except Pillow.DecompressionBombError:
        raise TooLargeError("too_many_pixels", field="file", most=f"{most:,}") from None
    except (OSError, ValueError, SyntaxError):
        raise InvalidError("bad_image", field="file") from None


def _in_colour(picture: Pillow.Image) -> Pillow.Image:
    """Scaling a palette's picture drops its thin lines, and converting sixteen bits of grey clips them to white."""
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda grey: grey / 256)
    return picture.convert("RGBA")


def reduced(picture: Pillow.Image, factor: int) -> Pillow.Image:
    """A strip at a time, so that the whole is never in memory twice."""
    rows = factor * max(1, STRIP_PIXELS // (picture.width * factor))
    small = Pillow.new("RGBA", (ceil(picture.width / factor), ceil(picture.height / factor)))
    for top in range(0, picture.height, rows):
        strip = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        small.paste(_in_colour(strip).reduce(factor), (0, top // factor))
    small.getexif().update({Base.Orientation: picture.getexif().get(Base.Orientation, 1)})
    return small


def shrunk(upload: IO[bytes], side: int) -> bytes:
    output = io.BytesIO()
    with opened(upload, MOST_PIXELS, MOST_WEBP_PIXELS) as picture:
        scale = min(1, side / max(picture.size))
        picture.draft(None, (ceil(picture.width * scale), ceil(picture.height * scale)))
        small = reduced(picture, max(1, max(picture.size) // side))
        small.thumbnail((side, side))
        ImageOps.exif_transpose(small).save(output, "WEBP", quality=85)
    return output.getvalue()


def kept_or_shrunk(content: bytes, side: int) -> bytes:
    """One that we could have written ourselves is kept, since each encoding would blur it a little more."""
    with (
        suppress(OSError, ValueError, Pillow.DecompressionBombError),
        Pillow.open(io.BytesIO(content), formats=["WEBP"]) as picture,
    ):
        if max(picture.size) <= side and len(content) <= side * side and not picture.info.keys() & {"exif", "xmp"}:
            picture.load()
            return content
    return shrunk(io.BytesIO(content), side)


def serve(campaign: Campaign, image_id: str | None) -> HttpResponse:
    image = Image.objects.filter(campaign=campaign, id=image_id or "", binned=None).first()
    if image is None:
        raise MissingError
    return HttpResponse(
        bytes(image.webp), content_type="image/webp", headers={"Cache-Control": "private, max-age=86400"}
    )
