"""Uploaded pictures are decoded and written again, so that only pixels are ever served."""

import io
from contextlib import suppress
from typing import IO

from django.http import HttpResponse
from PIL import Image as Pillow
from PIL import ImageOps

from campaigns.models import Campaign, Image
from rules.errors import InvalidError, MissingError, TooLargeError

MOST_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def shrunk(upload: IO[bytes], side: int) -> bytes:
    too_large = TooLargeError("too_many_pixels", field="file", most=f"{MOST_PIXELS:,}")
    try:
        with Pillow.open(upload, formats=FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            picture.thumbnail((side, side))
            output = io.BytesIO()
            ImageOps.exif_transpose(picture).convert("RGBA").save(output, "WEBP", quality=85)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise InvalidError("bad_image", field="file") from None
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
    image = Image.objects.filter(campaign=campaign, id=image_id or "").first()
    if image is None:
        raise MissingError
    return HttpResponse(
        bytes(image.webp), content_type="image/webp", headers={"Cache-Control": "private, max-age=86400"}
    )
