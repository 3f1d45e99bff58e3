"""This is the API's endpoint for reading the film."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import OfEveryGame, documented
from core.seats import seat_in
from table.films.queries import film_view

FILM_VIEW_TYPES = OfEveryGame(lambda game: [game.films.view_type] if game.films else [])


@documented("get_film", "GET", FILM_VIEW_TYPES)
@api_view(["GET"])
def film(request: Request, campaign_id: str) -> Response:
    """Returns the film that is running, or else the last one. Only the GM gets its secret missions."""
    seat = seat_in(request, campaign_id)
    return reply(film_view(seat.snapshot, seat.viewer))
