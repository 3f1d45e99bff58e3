"""A link that shows a sheet to anyone who has it, for as long as whoever made it could."""

from core.models import Membership
from core.seats import Seat
from rules.characters import Character
from rules.errors import ForbiddenError, MissingError
from sheets.models import SheetLink


def _controlled(seat: Seat, key: str) -> Character:
    character = seat.snapshot.character(key, seat.viewer)
    if not seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    return character


def current(seat: Seat, key: str) -> SheetLink | None:
    return SheetLink.objects.filter(character__key=_controlled(seat, key).id).first()


def revoke(seat: Seat, key: str) -> None:
    SheetLink.objects.filter(character__key=_controlled(seat, key).id).delete()


def share(seat: Seat, key: str) -> SheetLink:
    """A new link, in place of any earlier one."""
    revoke(seat, key)
    member = Membership.objects.get(campaign=seat.campaign, user=seat.user)
    return SheetLink.objects.get_or_create(character=seat.snapshot.records[key], defaults={"member": member})[0]


def follow(code: str) -> tuple[Seat, Character]:
    link = SheetLink.objects.select_related("member__campaign", "member__user").filter(code=code).first()
    if link is None or link.member.campaign.binned or not link.member.user.is_active:
        raise MissingError
    seat = Seat(link.member.campaign, link.member.user, link.member.role)
    character = seat.snapshot.character(link.character_id, seat.viewer)
    if character.archived or not seat.viewer.controls(character):
        raise MissingError
    return seat, character
