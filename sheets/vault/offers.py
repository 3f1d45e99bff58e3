"""Offers someone who has lost their seat in a campaign the characters that they had there.

Each character is copied at that moment, so its old player learns nothing of what happens to it afterwards.
"""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from pydantic import Field

from accounts.models import User
from accounts.sessions import campaigns_in_scope, visitor
from core.seats import Seat
from core.storage.writes import Retry
from rules.characters import Character
from rules.core.base import View
from rules.errors import ForbiddenError, MissingError
from sheets.vault import copies, queries
from sheets.vault.models import Offer

OFFER_LIFETIME = timedelta(days=30)


class OfferView(View):
    """Shows a character that its former player may still keep, and until when."""

    id: str = Field(description="This is the character's id, for `characters/ID/keep/`.")
    name: str
    system: str
    campaign_name: str
    until: datetime


def make_offers(seat: Seat, characters: list[Character], **signal_arguments: object) -> None:
    """Stores a copy of each character for the seat's user. It receives the `losing_characters` signal."""
    for character in characters:
        # An NPC is the GM's, even when a player has been running it.
        if character.npc:
            continue
        fields = {
            "name": character.name,
            "system": seat.campaign.system,
            "campaign_name": seat.campaign.name,
            "file": copies.character_file(seat, character),
            "until": timezone.now() + OFFER_LIFETIME,
            "taken": False,
        }
        Offer.objects.update_or_create(user=seat.user, character=character.id, defaults=fields)


def unexpired_offers(user: User) -> QuerySet[Offer]:
    """Returns the user's offers that have not run out, including those already taken."""
    return Offer.objects.filter(user=user, until__gt=timezone.now())


def waiting_for(user: User) -> list[OfferView]:
    """Returns the offers that the user can still take."""
    views = []
    for offer in unexpired_offers(user).filter(taken=False).defer("file"):
        view = OfferView(
            id=offer.character,
            name=offer.name,
            system=offer.system,
            campaign_name=offer.campaign_name,
            until=offer.until,
        )
        views.append(view)
    return views


def _offer_to_caller(request: HttpRequest, character_id: str) -> Offer | None:
    # An offer belongs to the person, so a session or a token that is limited to some campaigns does not reach it.
    if campaigns_in_scope(request) is not None:
        return None
    return unexpired_offers(visitor(request)).filter(character=character_id).first()


def keep_for_caller(request: HttpRequest, character_id: str, retry: Retry | None) -> str:
    """Copies a character into the caller's vault, and returns its id there.

    The copy comes from the character's campaign or, if the character is no longer the caller's there, from its offer.
    """
    offer = _offer_to_caller(request, character_id)
    try:
        seat = queries.seat_to_keep_from(request, character_id)
        kept_id = copies.keep(seat, character_id, retry)
    except (MissingError, ForbiddenError):
        if offer is None:
            raise
        kept_id = copies.keep_file(offer.user, offer.system, character_id, offer.file, offer.campaign_name, retry)
    if offer:
        Offer.objects.filter(id=offer.id).update(taken=True)
    return kept_id
