from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

RENEWED = "renewed"


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        """A redirect would put the sign-in page inside a fragment, and make a lost command look like a success."""
        if "HX-Request" in request.headers:
            refresh: HttpResponseBase = HttpResponseClientRefresh()
            refresh.status_code = 401
            return refresh
        redirect: HttpResponse = super().handle_no_permission(request, view_func)
        return redirect


def renew_session(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A session's life starts again whenever it is saved, so one that is in use is saved once a day."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Only a whole page: a stream's answer carries no cookies.
        is_page = response.status_code == 200 and request.headers.get("Accept", "").startswith("text/html")
        today = timezone.now().date().isoformat()
        if is_page and request.user.is_authenticated and request.session.get(RENEWED) != today:
            request.session[RENEWED] = today
        return response

    return middleware
