"""This module gives signed addresses to portraits and backdrops.

A member who has been shown a picture may fetch it, and the signature in its address proves that they were shown it.
"""

from base64 import b32encode
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns import images
from core.seats import seat_in
from rules.errors import MissingError

SIGNATURE_BYTES = 10
"""In base 32 these make 16 letters and digits, so a signature has the form of an id."""


def _signature(campaign_id: str, image_id: str) -> str:
    digest = salted_hmac("picture", f"{campaign_id} {image_id}", algorithm="sha256").digest()
    return b32encode(digest[:SIGNATURE_BYTES]).decode().lower()


@lru_cache(maxsize=1024)
def address(campaign_id: str, image_id: str, route: str = "picture") -> str:
    """Returns the signed address of an image. The route is `picture` for a page, and `api_picture` for the API."""
    return reverse(route, args=[campaign_id, image_id, _signature(campaign_id, image_id)])


def backdrop(campaign_id: str, shipped: str | None, image_id: str | None, route: str = "picture") -> str | None:
    """Returns the address of an uploaded backdrop, or else of the named one that ships with the site, or else None."""
    if image_id:
        return address(campaign_id, image_id, route)
    if shipped:
        return static(f"backdrops/{shipped}.svg")
    return None


def serve(request: HttpRequest, campaign_id: str, image_id: str, signature: str) -> HttpResponse:
    """Returns the image to a member of its campaign. Raises `MissingError` if the signature is wrong."""
    seat = seat_in(request, campaign_id)
    if not constant_time_compare(signature, _signature(campaign_id, image_id)):
        raise MissingError
    return images.serve(seat.campaign, image_id)
