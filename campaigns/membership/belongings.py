"""A person's characters, wherever they are."""

import json
from collections.abc import Sequence

from core.models import Record
from core.seats import Seat
from rules.core.base import View


class OwnCharacter(View):
    id: str
    name: str
    system: str
    campaign: str
    campaign_name: str


def characters_at(seats: Sequence[Seat], with_archived: bool = False) -> list[OwnCharacter]:
    """Of one user, in one query, and without working out any sheet."""
    if not seats:
        return []
    campaigns, user = {seat.campaign.id: seat.campaign for seat in seats}, seats[0].user.id
    shelves = ["party", "archive"] if with_archived else ["party"]
    records = Record.objects.filter(campaign__in=campaigns, collection__in=shelves, state__contains=user)
    states = ((campaigns[key], json.loads(state)) for key, state in records.values_list("campaign", "state"))
    return [
        OwnCharacter(id=each["id"], name=each["name"], system=at.system, campaign=at.id, campaign_name=at.name)
        for at, each in states
        if each.get("owner") == user
    ]
