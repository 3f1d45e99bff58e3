"""Putting a campaign in the bin, and taking it out."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from core.models import Campaign
from core.seats import Seat
from core.storage.writes import lock


@transaction.atomic
def _set_binned(seat: Seat, when: datetime | None) -> None:
    lock(seat.as_gm().campaign.id)
    Campaign.objects.filter(id=seat.campaign.id).update(binned=when)


def put_in_the_bin(seat: Seat) -> None:
    _set_binned(seat, timezone.now())


def restore(seat: Seat) -> None:
    _set_binned(seat, None)
