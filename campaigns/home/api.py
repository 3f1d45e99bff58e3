"""These endpoints give what the home page shows."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.home import cards, waiting
from core.api.helpers import Listing, reply
from core.api.schema import documented
from core.seats import all_seats


@documented("get_home", "GET", cards.Home)
@api_view(["GET"])
def home(request: Request) -> Response:
    """Returns the caller's campaigns and characters. Those that were played last come with all that a card shows."""
    return reply(cards.home_of(all_seats(request), "api_picture"))


@documented("list_waiting", "GET", Listing[waiting.Waiting])
@api_view(["GET"])
def waiting_list(request: Request) -> Response:
    """Returns the turns, declarations, checks and plays of cards that wait for the caller, in every campaign."""
    seats = waiting.seats_in_play(all_seats(request))
    cards.read_states(seats)
    return reply(Listing[waiting.Waiting](results=waiting.waiting_at(seats)))
