"""The characters that are offered to someone who has lost their seat at a table.

Each is copied at that moment, so its old player learns nothing of what happens to it afterwards.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from pydantic import Field

from accounts.models import User
from accounts.sessions import held_campaigns, visitor
from core.seats import Seat
from core.storage.writes import Retry
from rules.characters import Character
from rules.core.base import View
from rules.errors import ForbiddenError, MissingError
from sheets.vault import copies, queries
from sheets.vault.models import Offer

OPEN_FOR = timedelta(days=30)


class OfferView(View):
    id: str = Field(description="The character's id, for `characters/ID/keep/`.")
    name: str
    system: str
    campaign_name: str
    until: datetime


def make_offers(seat: Seat, characters: list[Character], **details: Any) -> None:
    for character in characters:
        # An NPC is the GM's, even when a player has been running it.
        if character.npc:
            continue
        fields = {
            "name": character.name,
            "system": seat.campaign.system,
            "campaign_name": seat.campaign.name,
            "file": copies.packed(seat, character),
            "until": timezone.now() + OPEN_FOR,
            "taken": False,
        }
        Offer.objects.update_or_create(user=seat.user, character=character.id, defaults=fields)


def open_to(user: User) -> QuerySet[Offer]:
    return Offer.objects.filter(user=user, until__gt=timezone.now())


def waiting_for(user: User) -> list[OfferView]:
    return [
        OfferView(
            id=offer.character,
            name=offer.name,
            system=offer.system,
            campaign_name=offer.campaign_name,
            until=offer.until,
        )
        for offer in open_to(user).filter(taken=False).defer("file")
    ]


def keep_for_caller(request: HttpRequest, key: str, retry: Retry | None) -> str:
    """Keeps a character from its table or, if it is no longer the caller's there, from its offer.

    Returns its id in the vault.
    """
    offer = None
    if held_campaigns(request) is None:
        offer = open_to(visitor(request)).filter(character=key).first()
    try:
        kept = copies.keep(queries.seat_to_keep_from(request, key), key, retry)
    except (MissingError, ForbiddenError):
        if offer is None:
            raise
        kept = copies.keep_file(offer.user, offer.system, key, offer.file, offer.campaign_name, retry)
    if offer:
        Offer.objects.filter(id=offer.id).update(taken=True)
    return kept
