"""Sends a sound, or the range of it that a browser asks for. Safari plays nothing from a server without ranges."""

import re
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from campaigns import sounds
from campaigns.models import Sound

ONE_RANGE = re.compile(r"bytes=([0-9]{0,20})-([0-9]{0,20})", re.IGNORECASE)


def _range_asked_for(header: str, size: int) -> range | None:
    """Returns the positions that a `Range` header asks for, which are none if they all lie past the end.

    Returns None for a header that is malformed or has several ranges. HTTP lets a server ignore those.
    """
    match = ONE_RANGE.fullmatch(header.strip())
    if match is None:
        return None
    first, last = match.groups()
    if not first and not last:
        return None
    if not first:
        # This form asks for so many bytes from the end.
        return range(max(0, size - int(last)), size)
    if not last:
        return range(int(first), size)
    if int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size))


def serve(request: HttpRequest, sound: Sound) -> HttpResponseBase:
    """Returns a sound's bytes, which are read only as the listener takes them. The caller has checked who is asking."""
    # A sound's bytes never change, so its id is enough to tell a browser that two ranges belong together.
    etag = f'"{sound.id}"'
    part = None
    if request.headers.get("If-Range", etag) == etag:
        part = _range_asked_for(request.headers.get("Range", ""), sound.size)

    if part is None:
        response = StreamingHttpResponse(sounds.read(sound))
        response["Content-Length"] = sound.size
    elif part:
        response = StreamingHttpResponse(sounds.read(sound, part.start, part.stop), status=HTTPStatus.PARTIAL_CONTENT)
        response["Content-Length"] = len(part)
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{sound.size}"
    else:
        headers = {"Content-Range": f"bytes */{sound.size}"}
        return HttpResponse(status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=headers)

    response["Content-Type"] = sound.media_type
    response["Accept-Ranges"] = "bytes"
    response["ETag"] = etag
    response["Cache-Control"] = "private, max-age=86400"
    # Without this, the middleware would compress the bytes, and drop their length.
    response["Content-Encoding"] = "identity"
    return response
