"""Answers refusals and failures: as JSON for the API and for htmx, and as a page for a browser."""

import sys
from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults

from accounts import limits
from core.web.handling import UploadAdmitted, handling_of
from core.web.problems import as_refusal, problem, status_of
from rules.errors import BusyError, RuleError, TooLargeError, UnavailableError

REFUSAL = "alpha_table.refusal"
"""If the server would not or could not take a request's body, it leaves the error in META under this key."""


def is_api_request(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_post_from_page(request: HttpRequest) -> bool:
    return request.method == "POST" and not is_api_request(request)


def refuse(request: HttpRequest, error: RuleError) -> HttpResponse:
    """Returns the response that tells the sender of this error."""
    status = status_of(error)
    if is_api_request(request) or "HX-Request" in request.headers:
        return JsonResponse(problem(error).model_dump(), status=status)
    context = {"problem": problem(error)}
    if isinstance(error, UnavailableError):
        # Without the request, the page does not ask the database who is signed in.
        return render(None, "refused.html", context, status=status)
    return render(request, "refused.html", context, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """Answers any error that nothing else has, such as failing to read the session while the database is away."""
    exception = sys.exception()
    if isinstance(exception, Exception):
        error = as_refusal(exception)
        if error:
            return refuse(request, error)
    if is_api_request(request):
        return JsonResponse(problem(RuleError("server_error")).model_dump(), status=500)
    return defaults.server_error(request)


def _check_announced_size(request: HttpRequest) -> None:
    """Raises TooLargeError if the request announces a larger body than its view takes."""
    length = request.META.get("CONTENT_LENGTH", "")
    if length.isdecimal():
        handling = handling_of(request.path_info, request.content_type or "")
        handling.check_size(int(length))


class ProblemMiddleware:
    """Refuses requests that are too large or too frequent, and turns the errors that views raise into responses."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _check_announced_size(request)
        except TooLargeError as error:
            return refuse(request, error)
        if REFUSAL in request.META:
            return refuse(request, request.META[REFUSAL])
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view_and_arguments: object) -> HttpResponse | None:
        """Counts a page's post against its sender's rate limit. The API counts its own requests."""
        if not is_post_from_page(request):
            return None
        limit = limits.request_limit()
        if limit is None or not request.user.is_authenticated:
            return None
        try:
            limit.count(str(request.user.pk))
        except BusyError as error:
            return refuse(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, UploadAdmitted):
            # This answer is for our own server, which now receives the body.
            return HttpResponse(status=HTTPStatus.CONTINUE)
        error = as_refusal(exception)
        if error is None:
            return None
        return refuse(request, error)
