"""Lets a GM rename or archive a campaign."""

from pydantic import Field

from core.models import Campaign
from core.seats import Seat
from core.storage.writes import Write, run_write
from rules.core.base import Frozen, Label


class Renaming(Frozen):
    """Gives a campaign a new name."""

    name: Label


class CampaignEdit(Frozen):
    """Changes a campaign. A field that is left out stays as it is."""

    name: Label | None = None
    archived: bool | None = Field(
        None, description="An archived campaign is folded away on everyone's home page. It can still be played."
    )


def edit(seat: Seat, campaign_edit: CampaignEdit) -> None:
    def work(change: Write) -> None:
        campaign = change.seat.require_gm().campaign
        new_values = campaign_edit.model_dump(exclude_none=True)
        Campaign.objects.filter(id=campaign.id).update(**new_values)

    run_write(seat, work)


def rename(seat: Seat, name: str) -> None:
    """Renames the campaign. The caller has already validated the name."""
    edit(seat, CampaignEdit.model_construct(name=name))
