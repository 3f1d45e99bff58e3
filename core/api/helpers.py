"""Gives the API's answers their common shapes, and makes every error a JSON `Problem`."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel
from rest_framework import views
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from core.web.language import current_language
from core.web.middleware import refuse
from core.web.problems import Problem, as_refusal, problem, status_of
from rules.core.base import View
from rules.core.text import say
from rules.errors import MissingError
from rules.registry import ERRORS

Item = TypeVar("Item")


class Listing(View, Generic[Item]):
    """Holds one page of a list. `next` is null on the last page."""

    results: list[Item]
    next: str | None = None


class Done(View):
    """Answers a request that succeeded and has nothing to return."""


def reply(view: BaseModel, status: int = 200) -> Response:
    """Returns a response with the model as its JSON."""
    return Response(view.model_dump(mode="json"), status=status)


class AlwaysJson(DefaultContentNegotiation):
    """Answers in JSON whatever the request accepts.

    A stream's client accepts only `text/event-stream`, and must still be told why it was refused.
    """

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        # The settings name only this renderer.
        json_renderer = next(iter(renderers))
        return json_renderer, json_renderer.media_type


def exception_handler(exception: Exception, context: dict[str, Any]) -> Response | None:
    """Returns a `Problem` for one of our refusals or one of REST framework's. Returns None for any other exception."""
    error = as_refusal(exception)
    if error:
        return reply(problem(error, name_field=True), status_of(error))

    response = views.exception_handler(exception, context)
    if response is None:
        return None
    detail = response.data["detail"]
    if detail.code in ERRORS:
        sentence = say(ERRORS[detail.code], current_language())
    else:
        sentence = str(detail)
    response.data = Problem(code=detail.code, detail=sentence).model_dump()
    return response


@csrf_exempt
@login_not_required
def no_such_route(request: HttpRequest) -> HttpResponse:
    """Answers an unknown API address with a 404 in JSON, where Django would send a page."""
    return refuse(request, MissingError())
