"""What every API view shares: JSON in, JSON out, and one shape for errors."""

from typing import Any, Generic, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel
from rest_framework import views
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from core.web.language import current_language
from core.web.middleware import refuse
from core.web.problems import Problem, as_refusal, problem, status_of
from rules.core.base import View
from rules.core.text import say
from rules.errors import MissingError
from rules.registry import ERRORS

T = TypeVar("T")


class Listing(View, Generic[T]):
    results: list[T]
    next: str | None = None


class Done(View):
    pass


def reply(view: BaseModel, status: int = 200) -> Response:
    return Response(view.model_dump(mode="json"), status=status)


class AlwaysJson(DefaultContentNegotiation):
    """A stream's client accepts only `text/event-stream`, and must still be told why it was refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def exception_handler(exception: Exception, context: dict[str, Any]) -> Response | None:
    if error := as_refusal(exception):
        return reply(problem(error, name_field=True), status_of(error))
    response = views.exception_handler(exception, context)
    if response is not None:
        detail = response.data["detail"]
        sentence = say(ERRORS[detail.code], current_language()) if detail.code in ERRORS else str(detail)
        response.data = Problem(code=detail.code, detail=sentence).model_dump()
    return response


@csrf_exempt
@login_not_required
def no_such_route(request: HttpRequest) -> HttpResponse:
    return refuse(request, MissingError())
