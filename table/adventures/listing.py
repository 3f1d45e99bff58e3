"""Lists the adventures that have been brought into a campaign."""

from datetime import datetime

from pydantic import Field

from campaigns import pictures
from core.seats import Seat
from rules.core.base import View
from table.adventures.arrivals import Part, arrivals_in
from table.adventures.sharing import waiting_parts


class AdventureView(View):
    """This is one of a campaign's adventures."""

    id: str
    title: str
    author: str
    summary: str
    cover: str | None = Field(description="This is the path of its cover.")
    at: datetime = Field(description="It was brought in at this time.")
    waiting: list[Part] = Field(description="The players do not have these parts until they are shared.")


def adventures_in(seat: Seat, picture_route: str) -> list[AdventureView]:
    """Returns the campaign's adventures, the latest first. Only the GM may ask."""
    snapshot = seat.require_gm().stored
    views = []
    for arrival in reversed(arrivals_in(snapshot)):
        view = AdventureView(
            **arrival.model_dump(include={"id", "title", "author", "summary", "at"}),
            cover=pictures.backdrop(seat.campaign.id, None, arrival.cover, picture_route),
            waiting=waiting_parts(snapshot, arrival),
        )
        views.append(view)
    return views
