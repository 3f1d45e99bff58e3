"""A character's earlier versions, and the seat that it can be kept from."""

from datetime import datetime

from django.http import HttpRequest
from pydantic import Field

from core.seats import Seat, seat_at, seat_in_the_bin
from rules.core.base import View
from rules.errors import MissingError
from sheets.vault.models import Version
from sheets.vault.vaults import check_is_the_person


class VersionView(View):
    id: str
    at: datetime = Field(description="When another took its place.")
    followed_by: str = Field(description="The campaign that that one came from. Empty for a return to an older one.")


def versions_of(key: str) -> list[VersionView]:
    """Newest first."""
    return [
        VersionView(**each)
        for each in Version.objects.filter(character__key=key).order_by("-at").values(*VersionView.model_fields)
    ]


def seat_to_keep_from(request: HttpRequest, key: str) -> Seat:
    """A deleted campaign still gives its players their characters."""
    try:
        seat = seat_at(request, key, "character")
    except MissingError:
        seat = seat_in_the_bin(request, campaign__records__key=key)
    check_is_the_person(request)
    return seat
