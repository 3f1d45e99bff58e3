"""Holds what comes through a tunnel to HTTPS, while this computer and its network go on using plain HTTP.

Django's own settings cannot do this. They are the same for every request, and are fixed before the address is known.
"""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect

from accounts import addresses


def _came_through_tunnel(request: HttpRequest) -> bool:
    # A visitor may name any host, even localhost, but cannot keep the tunnel from adding this header.
    if "HTTP_X_FORWARDED_FOR" in request.META:
        return True
    return _is_for_tunnels_host(request)


def _is_for_tunnels_host(request: HttpRequest) -> bool:
    return f"https://{request.get_host().lower()}" == addresses.public_url()


def secure_the_tunnel(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Lets a tunnel's visitors in only by its present address and over HTTPS, and marks their cookies as secure."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not addresses.tunnel() or not _came_through_tunnel(request):
            return get_response(request)
        if not addresses.public_url():
            # The tunnel has opened a moment before the server could learn of it.
            return HttpResponse(status=HTTPStatus.SERVICE_UNAVAILABLE)
        if not _is_for_tunnels_host(request):
            return HttpResponseBadRequest()
        if not request.is_secure():
            return HttpResponseRedirect(addresses.public_url() + request.get_full_path())

        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        # Cloudflare may keep a file that says nothing of caching, and give it to whoever asks next.
        response.headers.setdefault("Cache-Control", "private")
        return response

    return middleware
