"""Makes and follows the links that show a sheet to people outside the campaign.

A character has at most one link. It works only for as long as the member who made it controls the character.
"""

from django.http import HttpRequest
from django.urls import reverse

from accounts.addresses import shareable
from core.models import Membership
from core.seats import Seat
from rules.characters import Character
from rules.errors import MissingError
from sheets.access import controlled_character
from sheets.models import SheetLink


def link_address(request: HttpRequest, seat: Seat, character_id: str) -> str | None:
    """Returns the full address of a character's link, or None if it has none."""
    character = controlled_character(seat, character_id)
    link = SheetLink.objects.filter(character__key=character.id).first()
    if link is None:
        return None
    return shareable(request, reverse("shared_sheet", args=[link.code]))


def revoke(seat: Seat, character_id: str) -> None:
    character = controlled_character(seat, character_id)
    SheetLink.objects.filter(character__key=character.id).delete()


def share(seat: Seat, character_id: str) -> None:
    """Makes a new link to a character, in place of any earlier one."""
    revoke(seat, character_id)
    member = Membership.objects.get(campaign=seat.campaign, user=seat.user)
    record = seat.snapshot.records[character_id]
    # Another request may have made a link since the old one was revoked.
    SheetLink.objects.get_or_create(character=record, defaults={"member": member})


def follow(code: str) -> tuple[Seat, Character]:
    """Returns the seat of the member who made a link, and its character. Raises `MissingError` for a dead link."""
    link = SheetLink.objects.select_related("member__campaign", "member__user").filter(code=code).first()
    if link is None:
        raise MissingError
    member = link.member
    if member.campaign.binned or not member.user.is_active:
        raise MissingError

    seat = Seat(member.campaign, member.user, member.role)
    character = seat.snapshot.character(link.character_id, seat.viewer)
    if character.archived or not seat.viewer.controls(character):
        raise MissingError
    return seat, character
