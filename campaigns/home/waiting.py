"""Lists what waits for a person in all their campaigns.

One query finds the few campaigns in which something can be waiting, so the others cost nothing.
"""

import json
from collections.abc import Sequence

from pydantic import Field

from campaigns.notifications.waits import What, waits_for
from core.models import Record, Role
from core.seats import Seat
from rules.core.base import View
from rules.core.text import Name

IN_USE = ("party", "npcs")
"""A player may be given an NPC to play, so both of these collections are searched."""


class Waiting(View):
    """This is one thing that a table is waiting for the caller to do."""

    campaign: str
    campaign_name: str
    character: str
    character_name: Name
    what: What
    title: Name = Field(description='This is the name of a check, or else words such as "Your turn".')
    encounter: str | None
    group: str | None = Field(description="While the party is split, this is the group in which it waits.")


def seats_in_play(seats: Sequence[Seat]) -> list[Seat]:
    """Returns the seats at which the player has a character who is in a fight, is asked for a check or plays cards."""
    if not seats:
        return []
    user_id = seats[0].user.id
    playing = [seat for seat in seats if seat.role == Role.PLAYER and not seat.campaign.vault_of_id]
    campaigns = {seat.campaign.id: seat.campaign for seat in playing if not seat.campaign.binned}

    # The database narrows the search to states that mention the user anywhere. The owner is checked below.
    records = Record.objects.filter(campaign__in=campaigns, collection__in=IN_USE, state__contains=user_id)
    campaign_ids = set()
    for campaign_id, state_json in records.values_list("campaign", "state"):
        state = json.loads(state_json)
        is_in_play = state.get("encounter") or state.get("called") or campaigns[campaign_id].game.card_table
        if is_in_play and state.get("owner") == user_id:
            campaign_ids.add(campaign_id)
    return [seat for seat in playing if seat.campaign.id in campaign_ids]


def waiting_at(seats: Sequence[Seat]) -> list[Waiting]:
    """Returns all that waits for the user at these seats."""
    rows = []
    for seat in seats:
        for wait in waits_for(seat.snapshot, seat.viewer):
            row = Waiting(
                campaign=seat.campaign.id,
                campaign_name=seat.campaign.name,
                character=wait.character,
                character_name=wait.character_name,
                what=wait.what,
                title=wait.title,
                encounter=wait.encounter,
                group=wait.group,
            )
            rows.append(row)
    return rows
