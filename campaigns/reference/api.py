"""This is the API's endpoint for looking up a game's terms."""

from typing import Annotated

from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.reference.rulebooks import rulebook_of
from core.api.helpers import Listing, reply
from core.api.schema import documented, query_of
from core.seats import seat_in
from core.web.handling import slow
from rules.core.base import Lenient, Line, View
from rules.core.text import say


class Query(Lenient):
    """A query gives the words to look for in the rules."""

    q: Annotated[Line, Field(description="A term's name or text must hold all of these words.")] = ""


class ExplainedTerm(View):
    """One of the game's terms, or an entry of one of the campaign's libraries."""

    id: str
    name: str
    summary: str


@slow
@documented("look_up_rules", "GET", Listing[ExplainedTerm], parameters=query_of(Query))
@api_view(["GET"])
def terms(request: Request, campaign_id: str) -> Response:
    """Returns the terms whose name or text holds `q`, or all of them. They follow the campaign's house rules."""
    rulebook = rulebook_of(seat_in(request, campaign_id))
    query = Query.model_validate(request.query_params.dict())
    results = []
    for explanation in rulebook.search(query.q):
        name = say(explanation.name, rulebook.language)
        results.append(ExplainedTerm(id=explanation.id, name=name, summary=explanation.summary))
    return reply(Listing(results=results))
