from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.plumbing import reply
from campaigns.api.schema import documented
from campaigns.membership.seats import seat_in
from films.queries import film_view
from rules.films import FilmView


@documented("get_film", "GET", FilmView)
@api_view(["GET"])
def film(request: Request, campaign_id: str) -> Response:
    """The film that is running, or else the last. Only the GM gets its secret missions."""
    seat = seat_in(request, campaign_id)
    return reply(film_view(seat.snapshot, seat.viewer))
