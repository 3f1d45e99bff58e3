"""Says which pages may open a socket. A browser lets any site try, and the socket would carry its reader's secrets."""

from django.conf import settings
from django.http import HttpRequest


def _own_origins(request: HttpRequest) -> list[str]:
    """Returns the origins of this site's own pages. They are those from which Django accepts a form."""
    return [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]


def is_own_socket(request: HttpRequest) -> bool:
    """Returns whether a request opens a WebSocket, and comes from one of this site's pages."""
    scope = request.META.get("asgi.scope", {})
    return scope.get("type") == "websocket" and request.headers.get("Origin") in _own_origins(request)


def socket_policy(request: HttpRequest) -> dict[str, list[str]]:
    """Returns what a live page adds to its Content Security Policy. Older Safaris do not count a socket as 'self'."""
    sockets = [origin.replace("http", "ws", 1) for origin in _own_origins(request)]
    return {"connect-src": ["'self'", *sockets]}
