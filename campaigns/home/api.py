"""This endpoint gives what the home page shows."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.home import cards
from core.api.helpers import reply
from core.api.schema import documented
from core.seats import all_seats


@documented("get_home", "GET", cards.Home)
@api_view(["GET"])
def home(request: Request) -> Response:
    """Returns the caller's campaigns and characters. Those that were played last come with all that a card shows."""
    return reply(cards.home_of(all_seats(request), "api_picture"))
