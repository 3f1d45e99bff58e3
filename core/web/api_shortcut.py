"""Answers the API's requests without the middleware that only pages need.

A token stands in for sessions, sign-ins and CSRF there, and no browser shows the answer as a page. Setting all of that
up would take a twentieth of a command's time.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from rest_framework.response import Response

from core.web.handling import route_at
from core.web.middleware import ProblemMiddleware, is_api_request


class ApiShortcutMiddleware:
    """Calls a view of the REST framework at once. Any other request goes on to the middleware that is listed later."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        # This one is listed later too, but the API needs its limit on size and its answers to errors.
        self.problems = ProblemMiddleware(self._call_view)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # The REST framework gives each of its views this attribute.
        if is_api_request(request) and hasattr(route_at(request.path_info).view, "cls"):
            return self.problems(request)
        return self.get_response(request)

    def _call_view(self, request: HttpRequest) -> Any:
        """Does what Django does after the last middleware: calls the view, answers its errors and renders its data."""
        view, arguments = route_at(request.path_info)
        assert view is not None
        try:
            response = view(request, **arguments)
        except Exception as error:
            response = self.problems.process_exception(request, error)
            if response is None:
                raise
        if isinstance(response, Response):
            response.render()
        return response
