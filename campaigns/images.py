"""Uploaded pictures are decoded and written again, so that only pixels are ever served."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from math import ceil
from threading import Lock
from typing import IO

from django.http import HttpResponse
from PIL import Image as Pillow
from PIL import ImageCms, ImageOps
from PIL.ExifTags import Base

from campaigns.models import Image
from core.models import Campaign
from rules.errors import InvalidError, MissingError, TooLargeError

MOST_PIXELS = 65_000_000
MOST_WEBP_PIXELS = 25_000_000
"""Its decoder holds four copies of a picture. The same limits hold for AVIF."""
MOST_MAP_PIXELS = 130_000_000
MOST_WEBP_MAP_PIXELS = 36_000_000
LONGEST_SIDE = 30_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
PROFILE_MODES = {"RGB": "RGB", "GRAY": "L", "CMYK": "CMYK"}
"""The mode of the pixels that each kind of colour profile describes."""
STRIP_PIXELS = 1_000_000

_converting = Lock()
"""One at a time, since the largest takes half a gigabyte."""

Pillow.MAX_IMAGE_PIXELS = MOST_MAP_PIXELS
# Blocks of this size are mapped one by one, and so go back to the system. Smaller ones would stay with their thread.
Pillow.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]


def _check_size(picture: Pillow.Image, most: int, most_of_webp: int) -> None:
    most = most_of_webp if picture.format in ("WEBP", "AVIF") else most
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
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise InvalidError("bad_image", field="file") from None


def _in_colour(picture: Pillow.Image) -> Pillow.Image:
    """Scaling a palette's picture drops its thin lines, and converting sixteen bits of grey clips them to white."""
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda grey: grey / 256)
    return picture.convert("RGBA")


def _transform_to_srgb(picture: Pillow.Image) -> ImageCms.ImageCmsTransform | None:
    """Returns None if the picture has no colour profile, or a faulty one, which a browser would ignore too."""
    embedded = picture.info.get("icc_profile")
    if not embedded:
        return None
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        mode = PROFILE_MODES[profile.profile.xcolor_space.strip()]
        if (mode == "CMYK") != (picture.mode == "CMYK"):
            return None
        if mode == "L" and picture.mode in ("RGB", "RGBA"):
            return None
        return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ValueError, KeyError, ImageCms.PyCMSError):
        return None


def _reduced_strip(strip: Pillow.Image, factor: int, to_srgb: ImageCms.ImageCmsTransform | None) -> Pillow.Image:
    if to_srgb is None:
        return _in_colour(strip).reduce(factor)
    if strip.mode == "CMYK":
        return to_srgb.apply(strip.reduce(factor))
    small = _in_colour(strip).reduce(factor)
    converted = to_srgb.apply(small.convert(to_srgb.input_mode))
    converted.putalpha(small.getchannel("A"))
    return converted


def reduced(picture: Pillow.Image, factor: int) -> Pillow.Image:
    """Returns the picture in sRGB. It is made a strip at a time, so that the whole is never in memory twice."""
    to_srgb = _transform_to_srgb(picture)
    rows = factor * max(1, STRIP_PIXELS // (picture.width * factor))
    small = Pillow.new("RGBA", (ceil(picture.width / factor), ceil(picture.height / factor)))
    for top in range(0, picture.height, rows):
        strip = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        small.paste(_reduced_strip(strip, factor, to_srgb), (0, top // factor))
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
        has_metadata = any(picture.info.get(name) for name in ("exif", "xmp", "icc_profile"))
        if max(picture.size) <= side and len(content) <= side * side and not has_metadata:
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
