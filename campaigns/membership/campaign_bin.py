"""Lets a GM put a whole campaign in the bin, and take it out again."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from core.models import Campaign
from core.seats import Seat
from core.storage.writes import lock


@transaction.atomic
def _set_binned(seat: Seat, binned_at: datetime | None) -> None:
    campaign = seat.require_gm().campaign
    lock(campaign.id)
    Campaign.objects.filter(id=campaign.id).update(binned=binned_at)


def put_in_the_bin(seat: Seat) -> None:
    _set_binned(seat, timezone.now())


def restore(seat: Seat) -> None:
    _set_binned(seat, None)
