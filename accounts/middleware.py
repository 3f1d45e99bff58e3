from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        """A redirect would put the sign-in page inside a fragment, and make a lost command look like a success."""
        if "HX-Request" in request.headers:
            refresh: HttpResponseBase = HttpResponseClientRefresh()
            refresh.status_code = 401
            return refresh
        redirect: HttpResponse = super().handle_no_permission(request, view_func)
        return redirect
