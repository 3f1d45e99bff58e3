"""Reads a request's body, whether JSON or a form, into the shape that commands have."""

import hashlib
import json
from typing import IO, Any, cast

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict

from accounts.keys import digest
from core.storage.writes import Retry
from core.web import sizes
from rules.errors import InvalidError

DEEPEST = 12
EMPTY_MEANS = {"?": None, "!": ""}
VIEW_TAKES_KEY = "alpha_table.view_takes_key"
"""This is set in a request's META once its view has asked for the idempotency key."""


def _too_deep(value: Any, room: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return room < 0 or any(_too_deep(child, room - 1) for child in children)


def parsed_json(text: str | bytes, deepest: int = DEEPEST) -> dict[str, Any]:
    try:
        body = json.loads(text)
        # Half a surrogate pair gets through the parser, but could be neither stored nor quoted in an error.
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise InvalidError("bad_json", line=getattr(error, "lineno", "?")) from None
    if not isinstance(body, dict):
        raise InvalidError("not_an_object")
    if _too_deep(body, deepest):
        raise InvalidError("too_deep", most=deepest)
    return body


def json_body(request: HttpRequest) -> dict[str, Any]:
    return parsed_json(request.body or "{}")


def uploaded(request: HttpRequest) -> IO[bytes]:
    file: IO[bytes] | None = request.FILES.get("file")
    if file is None:
        raise InvalidError("missing", field="file")
    return file


def _place(body: dict[str, Any], path: list[str], value: Any) -> None:
    name, *rest = path
    if not rest:
        body[name.removesuffix("[]")] = value
        return
    inner = body.setdefault(name[:-2], [{}]) if name.endswith("[]") else [body.setdefault(name, {})]
    if not (isinstance(inner, list) and isinstance(inner[0], dict)) or len(rest) > DEEPEST:
        raise InvalidError("not_an_object", field=name)
    _place(inner[0], rest, value)


def form_body(form: QueryDict) -> dict[str, Any]:
    """A field's name is its path: `until.slot`, or `targets[]` for a list. The last value of a name counts.

    An empty field is left out, unless its name ends in `?` (it is null) or `!` (it is the empty text).
    Names that start with `_` are the page's own.
    """
    body: dict[str, Any] = {}
    for name, values in form.lists():
        if name.startswith(("_", "csrf")) or not name:
            continue
        value = [each for each in values if each] if name.endswith("[]") else values[-1].replace("\r\n", "\n")
        if value or name[-1] in EMPTY_MEANS:
            _place(body, name.rstrip("?!").split("."), value or EMPTY_MEANS[name[-1]])
    return body


def retry_of(request: HttpRequest) -> Retry | None:
    key = request.headers.get("Idempotency-Key")
    if not key:
        return None
    request.META[VIEW_TAKES_KEY] = True
    if not sizes.is_upload(request.content_type or ""):
        return Retry(key, hashlib.sha256(request.path.encode() + b" " + request.body).hexdigest())
    # By its parts, since a client picks a new boundary each time that it sends a form.
    parts: list[Any] = [request.get_full_path(), sorted(request.POST.lists())]
    for file in request.FILES.values():
        upload = cast("UploadedFile[bytes]", file)
        parts += [hashlib.sha256(chunk).hexdigest() for chunk in upload.chunks()]
        upload.seek(0)
    return Retry(key, digest(json.dumps(parts)))
