"""Lets the GM hand an earlier player's private notes to a character's present player, on the page and in the API."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.helpers import reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import seat_for_record
from core.storage.writes import Receipt
from core.web.bodies import form_body, json_body, retry_of
from rules.core.base import Frozen, Key
from sheets import private_notes


class NotesChoice(Frozen):
    """This names one of a character's `earlier_notes` by its id."""

    notes: Key


@require_POST
def hand_over(request: HttpRequest, key: str) -> HttpResponse:
    """Adds the chosen notes to those of the present player. The sheet shows the change by its live update."""
    seat = seat_for_record(request, key, "character").require_gm()
    choice = NotesChoice.model_validate(form_body(request.POST))
    private_notes.hand_over(seat, key, choice.notes, retry_of(request))
    return HttpResponse(status=204)


@documented("hand_over_notes", "POST", Receipt, NotesChoice, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def api_hand_over(request: Request, key: str) -> Response:
    """The GM adds one of the character's `earlier_notes`, by its id, to its present player's private notes."""
    seat = seat_for_record(request, key, "character").require_gm()
    choice = NotesChoice.model_validate(json_body(request))
    return reply(private_notes.hand_over(seat, key, choice.notes, retry_of(request)))
