"""This is the API's endpoint for the groups of a split party. Commands to the campaign change them."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.groups.queries import GroupView, group_views
from core.api.helpers import Listing, reply
from core.api.schema import documented
from core.seats import seat_in


@documented("list_groups", "GET", Listing[GroupView])
@api_view(["GET"])
def groups(request: Request, campaign_id: str) -> Response:
    """Lists the groups while the party is split. The GM gets all of them, and anyone else only their own."""
    seat = seat_in(request, campaign_id)
    return reply(Listing(results=group_views(seat.snapshot, seat.viewer)))
