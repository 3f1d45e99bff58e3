"""This module shrinks and serves uploaded pictures. Each is decoded and written again, so only pixels are served."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import ceil
from threading import Lock
from typing import IO

from django.http import HttpResponse

from campaigns.models import Image
from campaigns.pillow import ImageCms, ImageOps, Pillow
from core.models import Campaign
from rules.errors import InvalidError, MissingError, TooLargeError

PORTRAIT_SIDE = 1024
"""A portrait is shrunk until neither side has more pixels than this."""
MOST_PIXELS = 65_000_000
# WebP's decoder holds four copies of a picture, so its limits are lower. The same limits hold for AVIF.
MOST_WEBP_PIXELS = 25_000_000
MOST_WEBP_MAP_PIXELS = 36_000_000
LONGEST_SIDE = 30_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
PROFILE_MODES = {"RGB": "RGB", "GRAY": "L", "CMYK": "CMYK"}
"""This gives the mode of the pixels that each kind of colour profile describes."""
STRIP_PIXELS = 1_000_000
ORIENTATION_TAG = 0x0112
UPRIGHT = 1
"""This is the EXIF orientation of a picture that needs no turning."""
WEBP_QUALITY = 85
USUAL_EFFORT = 4
LOW_EFFORT = 0
"""WebP's encoder then takes far less time, for a somewhat larger file."""

_converting = Lock()
"""Only one picture is converted at a time, since the largest takes half a gigabyte."""


def _check_size(picture: Pillow.Image, most_pixels: int) -> None:
    if picture.width * picture.height > most_pixels:
        raise TooLargeError("too_many_pixels", field="file", most=f"{most_pixels:,}")
    if max(picture.size) > LONGEST_SIDE:
        raise TooLargeError("image_too_long", field="file", most=f"{LONGEST_SIDE:,}")


@contextmanager
def open_upload(upload: IO[bytes], most_pixels: int, most_webp_pixels: int) -> Iterator[Pillow.Image]:
    """Opens an uploaded picture. Raises `TooLargeError` if it is over a limit, and `InvalidError` if it is damaged.

    Pillow decodes the pixels only when they are used, so damage may come to light anywhere in the `with` block.
    """
    try:
        with _converting, closing(Pillow.open(upload, formats=FORMATS)) as picture:
            if picture.format in ("WEBP", "AVIF"):
                _check_size(picture, most_webp_pixels)
            else:
                _check_size(picture, most_pixels)
            yield picture
    except Pillow.DecompressionBombError:
        raise TooLargeError("too_many_pixels", field="file", most=f"{most_pixels:,}") from None
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise InvalidError("bad_image", field="file") from None


def _as_rgba(picture: Pillow.Image) -> Pillow.Image:
    """Returns the picture in full colour. A picture with a palette would lose its thin lines when it is scaled."""
    if picture.mode.startswith("I"):
        # Sixteen bits of grey would be clipped to white, so they are brought down to eight first.
        picture = picture.convert("I").point(lambda grey: grey / 256)
    return picture.convert("RGBA")


def _transform_to_srgb(picture: Pillow.Image) -> ImageCms.ImageCmsTransform | None:
    """Returns the transform from the picture's colour profile to sRGB.

    Returns None if the picture has no profile, or a faulty one, which a browser would ignore too.
    """
    embedded_profile = picture.info.get("icc_profile")
    if not embedded_profile:
        return None
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded_profile))
        profile_mode = PROFILE_MODES[profile.profile.xcolor_space.strip()]
        # A profile for another sort of pixels than the picture has is faulty too.
        if (profile_mode == "CMYK") != (picture.mode == "CMYK"):
            return None
        if profile_mode == "L" and picture.mode in ("RGB", "RGBA"):
            return None
        return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), profile_mode, "RGB")
    except (OSError, ValueError, KeyError, ImageCms.PyCMSError):
        return None


def _reduce_strip(strip: Pillow.Image, factor: int, to_srgb: ImageCms.ImageCmsTransform | None) -> Pillow.Image:
    """Returns one strip of a picture, scaled down and then converted, since that leaves fewer pixels to convert."""
    if to_srgb is None:
        return _as_rgba(strip).reduce(factor)
    if strip.mode == "CMYK":
        return to_srgb.apply(strip.reduce(factor))
    small = _as_rgba(strip).reduce(factor)
    converted = to_srgb.apply(small.convert(to_srgb.input_mode))
    # The transform knows nothing of transparency, so that is copied over.
    converted.putalpha(small.getchannel("A"))
    return converted


def reduce_to_srgb(picture: Pillow.Image, factor: int) -> Pillow.Image:
    """Returns the picture in sRGB, with each side divided by the factor. It keeps its EXIF orientation.

    It is made a strip at a time, so that the whole picture is never in memory twice.
    """
    to_srgb = _transform_to_srgb(picture)
    # A strip's height is a multiple of the factor, so that it reduces to whole rows.
    strip_height = factor * max(1, STRIP_PIXELS // (picture.width * factor))
    small = Pillow.new("RGBA", (ceil(picture.width / factor), ceil(picture.height / factor)))
    for top in range(0, picture.height, strip_height):
        bottom = min(top + strip_height, picture.height)
        strip = picture.crop((0, top, picture.width, bottom))
        small.paste(_reduce_strip(strip, factor, to_srgb), (0, top // factor))
    orientation = picture.getexif().get(ORIENTATION_TAG, UPRIGHT)
    small.getexif().update({ORIENTATION_TAG: orientation})
    return small


def shrink(upload: IO[bytes], side: int, effort: int = USUAL_EFFORT) -> bytes:
    """Returns an uploaded picture as an upright WebP that fits in a square of this many pixels a side."""
    output = io.BytesIO()
    with open_upload(upload, MOST_PIXELS, MOST_WEBP_PIXELS) as picture:
        # A JPEG can be decoded at a fraction of its size, which saves time and memory. Other formats ignore this.
        scale = min(1, side / max(picture.size))
        picture.draft(None, (ceil(picture.width * scale), ceil(picture.height * scale)))

        factor = max(1, max(picture.size) // side)
        small = reduce_to_srgb(picture, factor)
        small.thumbnail((side, side))
        ImageOps.exif_transpose(small).save(output, "WEBP", quality=WEBP_QUALITY, method=effort)
    return output.getvalue()


def _looks_shrunk(content: bytes, side: int) -> bool:
    """Returns whether `shrink` could have written this file: it is a small, undamaged WebP without metadata."""
    try:
        with Pillow.open(io.BytesIO(content), formats=["WEBP"]) as picture:
            has_metadata = any(picture.info.get(name) for name in ("exif", "xmp", "icc_profile"))
            if has_metadata or max(picture.size) > side or len(content) > side * side:
                return False
            picture.load()
    except (OSError, ValueError, Pillow.DecompressionBombError):
        return False
    return True


def keep_or_shrink(content: bytes, side: int) -> bytes:
    """Returns a picture shrunk, or unchanged if it needs no shrinking. Each encoding would blur it a little more."""
    if _looks_shrunk(content, side):
        return content
    # This serves imports, which may have hundreds of pictures.
    return shrink(io.BytesIO(content), side, LOW_EFFORT)


def serve(campaign: Campaign, image_id: str | None) -> HttpResponse:
    """Returns a campaign's image, or raises `MissingError`. The caller must have checked that the viewer may see it."""
    image = Image.objects.filter(campaign=campaign, id=image_id or "", binned=None).first()
    if image is None:
        raise MissingError
    headers = {"Cache-Control": "private, max-age=86400"}
    return HttpResponse(bytes(image.webp), content_type="image/webp", headers=headers)
