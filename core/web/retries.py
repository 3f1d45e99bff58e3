"""Lets a page whose reply was lost learn whether its request was saved, and send it again safely.

A page gives each post an idempotency key. Most posts end in a campaign's log, whose entry keeps that key. The few
that do not, such as making a bot, are remembered in the sender's session instead.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from core.storage import sql
from core.storage.writes import stored_key
from core.web.bodies import VIEW_TAKES_KEY
from core.web.middleware import is_post_from_page

SESSION_FIELD = "answered_posts"
REMEMBERED_POSTS = 10
"""A page asks within seconds, so older keys are of no use."""
REPEATED_HEADERS = ("HX-Redirect", "HX-Refresh", "X-Version")
"""A repeated post is answered with these headers from the first answer."""

_posts_in_progress: set[str] = set()


@dataclass(frozen=True)
class AnsweredPost:
    """Holds what a session remembers of a post that succeeded."""

    key: str
    headers: dict[str, str]
    view_takes_key: bool
    """The view recognises a repeat by itself, and can give a fuller answer than the headers."""


def _find_in_session(request: HttpRequest, key: str) -> AnsweredPost | None:
    for stored in request.session.get(SESSION_FIELD, []):
        if stored["key"] == key:
            return AnsweredPost(**stored)
    return None


def _remember_in_session(request: HttpRequest, key: str, response: HttpResponse) -> None:
    headers = {name: response[name] for name in REPEATED_HEADERS if name in response}
    # A body may hold a new token, so it is not stored. A repeat loads the page again to show the change.
    if response.content and not headers:
        headers["HX-Refresh"] = "true"
    post = AnsweredPost(key, headers, view_takes_key=VIEW_TAKES_KEY in request.META)
    posts = [*request.session.get(SESSION_FIELD, []), asdict(post)]
    request.session[SESSION_FIELD] = posts[-REMEMBERED_POSTS:]


class RetryMiddleware:
    """Makes every post from a page act once, however often it is sent with the same key."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        sent_key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if sent_key and is_post_from_page(request) and request.user.is_authenticated:
            return self._answer_once(request, sent_key)
        return self.get_response(request)

    def _answer_once(self, request: HttpRequest, sent_key: str) -> HttpResponse:
        user_id = str(request.user.pk)
        key = stored_key(user_id, sent_key)
        earlier = _find_in_session(request, key)
        if earlier and not earlier.view_takes_key:
            return HttpResponse(status=204, headers=earlier.headers)

        if key in _posts_in_progress:
            # The page then asks what became of the first, as it does when a reply is lost.
            return HttpResponse(status=503)

        _posts_in_progress.add(key)
        try:
            response = self.get_response(request)
        finally:
            _posts_in_progress.discard(key)

        is_new_success = 200 <= response.status_code < 400 and earlier is None
        if is_new_success and not sql.is_key_logged(user_id, key):
            _remember_in_session(request, key, response)
        return response


@require_GET
@never_cache
def outcome(request: HttpRequest, given_key: str) -> JsonResponse:
    """Answers `saved`, `working` or `unknown` about the caller's own post with this key."""
    user_id = str(request.user.pk)
    key = stored_key(user_id, given_key)
    # This is read first, or a post that ended between the two looks would be missed by both.
    was_in_progress = key in _posts_in_progress
    if _find_in_session(request, key) or sql.is_key_logged(user_id, key):
        return JsonResponse({"outcome": "saved"})
    if was_in_progress:
        return JsonResponse({"outcome": "working"})
    return JsonResponse({"outcome": "unknown"})
