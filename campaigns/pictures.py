"""The addresses of faces and backdrops. Whoever has been shown one may fetch it, and its signature proves that."""

from base64 import b32encode
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns import images
from core.seats import seat_in
from rules.errors import MissingError


def _signature(campaign_id: str, image_id: str) -> str:
    signed = salted_hmac("picture", f"{campaign_id} {image_id}", algorithm="sha256")
    return b32encode(signed.digest()[:10]).decode().lower()


@lru_cache(maxsize=1024)
def address(campaign_id: str, image_id: str, route: str = "picture") -> str:
    return reverse(route, args=[campaign_id, image_id, _signature(campaign_id, image_id)])


def backdrop(campaign_id: str, shipped: str | None, image_id: str | None, route: str = "picture") -> str | None:
    if image_id:
        return address(campaign_id, image_id, route)
    return static(f"backdrops/{shipped}.svg") if shipped else None


def serve(request: HttpRequest, campaign_id: str, image_id: str, signature: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    if not constant_time_compare(signature, _signature(campaign_id, image_id)):
        raise MissingError
    return images.serve(seat.campaign, image_id)
