"""Lists a person's characters across their campaigns and vaults."""

import json
from collections.abc import Sequence

from core.models import Record
from core.seats import Seat
from rules.core.base import View


class OwnCharacter(View):
    """Names one of a person's characters, and the campaign that it is in."""

    id: str
    name: str
    system: str
    campaign: str
    campaign_name: str


def characters_at(seats: Sequence[Seat], with_archived: bool = False) -> list[OwnCharacter]:
    """Returns the characters that a user owns at these seats, which must all be that user's.

    It takes one query, and works out no sheet.
    """
    if not seats:
        return []
    user_id = seats[0].user.id
    campaigns = {seat.campaign.id: seat.campaign for seat in seats}
    collections = ["party"]
    if with_archived:
        collections.append("archive")

    # The database narrows the search to states that mention the user anywhere. The owner is checked below.
    records = Record.objects.filter(campaign__in=campaigns, collection__in=collections, state__contains=user_id)
    characters = []
    for campaign_id, state_json in records.values_list("campaign", "state"):
        state = json.loads(state_json)
        if state.get("owner") != user_id:
            continue
        campaign = campaigns[campaign_id]
        character = OwnCharacter(
            id=state["id"],
            name=state["name"],
            system=campaign.system,
            campaign=campaign.id,
            campaign_name=campaign.name,
        )
        characters.append(character)
    return characters
