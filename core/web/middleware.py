import sys
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults

from accounts import limits
from core.web import sizes
from core.web.problems import as_refusal, problem, status_of
from rules.errors import BusyError, RuleError, TooLargeError, UnavailableError

REFUSAL = "alpha_table.refusal"
"""Where the server leaves its reason, if it would not or could not take a request's body."""


def refuse(request: HttpRequest, error: RuleError) -> HttpResponse:
    if "HX-Request" in request.headers or request.path.startswith("/api/"):
        return JsonResponse(problem(error).model_dump(), status=status_of(error))
    # Without the request, the page does not ask the database who is signed in.
    whose = None if isinstance(error, UnavailableError) else request
    return render(whose, "refused.html", {"problem": problem(error)}, status=status_of(error))


def server_error(request: HttpRequest) -> HttpResponse:
    """For all that fails outside a view, such as reading the session while the database is away."""
    exception = sys.exception()
    error = as_refusal(exception) if isinstance(exception, Exception) else None
    if error:
        return refuse(request, error)
    if request.path.startswith("/api/"):
        return JsonResponse(problem(RuleError("server_error")).model_dump(), status=500)
    return defaults.server_error(request)


class ProblemMiddleware:
    """Views raise the rules' refusals as they are; this answers them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        try:
            sizes.check(request.path, request.content_type or "", int(length) if length.isdecimal() else 0)
        except TooLargeError as error:
            return refuse(request, error)
        if REFUSAL in request.META:
            return refuse(request, request.META[REFUSAL])
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Counts a page's writes. The API counts its own requests."""
        limit, is_a_write = limits.request_limit(), request.method == "POST" and not request.path.startswith("/api/")
        try:
            if limit and is_a_write and request.user.is_authenticated:
                limit.count(str(request.user.pk))
        except BusyError as error:
            return refuse(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        error = as_refusal(exception)
        return refuse(request, error) if error else None
