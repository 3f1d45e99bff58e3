"""This middleware requires a sign-in, and keeps sessions that are in use from expiring."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

RENEWED_ON = "renewed"
"""A session keeps the date of its last renewal under this key."""


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Sends a visitor who is not signed in to the sign-in page."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" not in request.headers:
            return super().handle_no_permission(request, view_func)
        # htmx would follow a redirect and put the sign-in page inside a fragment. A lost command would then look
        # like a success. So the whole page is reloaded instead.
        response = HttpResponseClientRefresh()
        response.status_code = 401
        return response


def renew_session(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Saves a session once a day while it is in use, because saving a session starts its lifetime again."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Only a whole page renews the session, because the response to a stream carries no cookies.
        is_page = response.status_code == 200 and request.headers.get("Accept", "").startswith("text/html")
        if is_page and request.user.is_authenticated:
            today = timezone.now().date().isoformat()
            if request.session.get(RENEWED_ON) != today:
                request.session[RENEWED_ON] = today
        return response

    return middleware
