"""Finds a character's earlier versions, and the seat that a character can be kept from."""

from datetime import datetime

from django.http import HttpRequest
from pydantic import Field

from core.seats import Seat, seat_for_record, seat_in_the_bin
from rules.core.base import View
from rules.errors import MissingError
from sheets.vault.models import Version
from sheets.vault.vaults import check_may_reach_vaults


class VersionView(View):
    """Shows one earlier version of a vault's character."""

    id: str
    at: datetime = Field(description="This is when the next version took its place.")
    followed_by: str = Field(
        description="This names the campaign that the next version came from. It is empty if an older one was restored."
    )


def versions_of(character_id: str) -> list[VersionView]:
    """Returns a character's earlier versions, the newest first."""
    versions = Version.objects.filter(character__key=character_id).order_by("-at").defer("file")
    return [VersionView(id=version.id, at=version.at, followed_by=version.followed_by) for version in versions]


def find_version(character_id: str, version_id: str) -> Version:
    """Returns one of a character's earlier versions, or raises MissingError."""
    version = Version.objects.filter(character__key=character_id, id=version_id).first()
    if version is None:
        raise MissingError
    return version


def seat_to_keep_from(request: HttpRequest, character_id: str) -> Seat:
    """Returns the caller's seat in the character's campaign. Players can keep characters from one in the bin too."""
    try:
        seat = seat_for_record(request, character_id, "character")
    except MissingError:
        seat = seat_in_the_bin(request, campaign__records__key=character_id)
    check_may_reach_vaults(request)
    return seat
