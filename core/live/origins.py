"""Says which pages may open a socket. A browser lets any site try, and the socket would carry its reader's secrets."""

from django.http import HttpRequest

from accounts import addresses


def _own_origins(request: HttpRequest) -> list[str]:
    """Returns the origins of this site's own pages. A proxy may have put another host in the request."""
    origins = {f"{request.scheme}://{request.get_host()}"}
    if addresses.public_url():
        origins.add(addresses.public_url())
    return sorted(origins)


def is_own_socket(request: HttpRequest) -> bool:
    """Returns whether a request opens a WebSocket, and comes from one of this site's pages."""
    scope = request.META.get("asgi.scope", {})
    return scope.get("type") == "websocket" and request.headers.get("Origin") in _own_origins(request)


def socket_policy(request: HttpRequest) -> dict[str, list[str]]:
    """Returns what a live page adds to its Content Security Policy. Older Safaris do not count a socket as 'self'."""
    sockets = [origin.replace("http", "ws", 1) for origin in _own_origins(request)]
    return {"connect-src": ["'self'", *sockets]}
