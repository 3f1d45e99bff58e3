"""Serves our scripts without their comments, which are a quarter of what a phone would download of them."""

import re
from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase

GetResponse = Callable[[HttpRequest], HttpResponseBase]

COMMENT_LINES = re.compile(rb"^ *(?://[^\n]*|/\*(?:(?!\*/).)*\*/)$", re.MULTILINE | re.DOTALL)
"""This matches only a comment that has its lines to itself, so code and the strings within a line are left alone."""


# The key is the script itself, so a file that is edited while the server runs is never served stale.
@lru_cache(maxsize=256)
def without_comments(script: bytes) -> bytes:
    """Returns a script with blank lines for its comments, so that an error still names the right line."""
    return COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), script)


def leave_out_comments(get_response: GetResponse) -> GetResponse:
    """This middleware goes just before WhiteNoise, which finds the file and says how it may be cached."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_our_script = request.method == "GET" and request.path.startswith(f"{settings.STATIC_URL}js/")
        if not is_our_script or response.status_code != 200 or not isinstance(response, FileResponse):
            return response
        script = without_comments(response.getvalue())
        response.streaming_content = [script]
        response["Content-Length"] = len(script)
        return response

    return middleware
