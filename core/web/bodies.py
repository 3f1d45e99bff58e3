"""Reads a request's body, whether it is JSON or a form, into the nested dictionary that a command is made from."""

import hashlib
import json
from typing import IO, Any, cast

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict

from accounts.keys import digest
from core.storage.writes import Retry
from core.web.handling import is_upload
from rules.errors import InvalidError

DEEPEST = 12
"""A body may be nested this many levels deep."""
VIEW_TAKES_KEY = "alpha_table.view_takes_key"
"""This is set in a request's META once its view has asked for the idempotency key."""

_strict_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def _is_too_deep(value: object, levels_left: int) -> bool:
    if levels_left < 0:
        return True
    if isinstance(value, dict):
        return any(_is_too_deep(child, levels_left - 1) for child in value.values())
    if isinstance(value, list):
        return any(_is_too_deep(child, levels_left - 1) for child in value)
    return False


def parsed_json(text: str | bytes, deepest: int = DEEPEST) -> dict[str, Any]:
    """Returns the JSON object in the text. Raises InvalidError if it is broken, no object, or nested too deeply."""
    try:
        body = json.loads(text)
        # NaN and half a surrogate pair get through the parser, but could be neither stored nor quoted in an error.
        _strict_encoder.encode(body).encode()
    except json.JSONDecodeError as error:
        raise InvalidError("bad_json", line=error.lineno) from None
    except (ValueError, RecursionError):
        raise InvalidError("bad_json", line="?") from None
    if not isinstance(body, dict):
        raise InvalidError("not_an_object")
    if _is_too_deep(body, deepest):
        raise InvalidError("too_deep", most=deepest)
    return body


def json_body(request: HttpRequest) -> dict[str, Any]:
    """Returns the JSON object in the request's body. An empty body counts as an empty object."""
    content = request.body
    if not content:
        return {}
    return parsed_json(content)


def uploaded(request: HttpRequest) -> IO[bytes]:
    """Returns the upload in the form's `file` field. Raises InvalidError if there is none."""
    file: IO[bytes] | None = request.FILES.get("file")
    if file is None:
        raise InvalidError("missing", field="file")
    return file


def _inner_object(body: dict[str, Any], name: str) -> dict[str, Any]:
    """Returns the object under a name, and adds it if it is missing. `rows[]` means the one object in a list `rows`.

    Raises InvalidError if another field has already put something else there.
    """
    if name.endswith("[]"):
        items = body.setdefault(name.removesuffix("[]"), [{}])
        inner = items[0] if isinstance(items, list) else None
    else:
        inner = body.setdefault(name, {})
    if not isinstance(inner, dict):
        raise InvalidError("not_an_object", field=name)
    return inner


def _set_field(body: dict[str, Any], field_name: str, value: str | list[str] | None) -> None:
    """Puts a value where the field's dotted name points."""
    *parent_names, last_name = field_name.rstrip("?!").split(".")
    if len(parent_names) > DEEPEST:
        raise InvalidError("not_an_object", field=parent_names[0])
    parent = body
    for name in parent_names:
        parent = _inner_object(parent, name)
    parent[last_name.removesuffix("[]")] = value


def form_body(form: QueryDict) -> dict[str, Any]:
    """Returns a form's fields in the shape that the API's JSON has.

    A field's name is its path: `until.slot`, or `targets[]` for a list. Outside a list, a name's last value counts.
    An empty field is left out, unless its name ends in `?` (it is null) or `!` (it is the empty text).
    Names that start with `_` are the page's own, and are left out too.
    """
    body: dict[str, Any] = {}
    for name, texts in form.lists():
        if not name or name.startswith(("_", "csrf")):
            continue

        value: str | list[str]
        if name.endswith("[]"):
            value = [text for text in texts if text]
        else:
            value = texts[-1].replace("\r\n", "\n")

        if value:
            _set_field(body, name, value)
        elif name.endswith("?"):
            _set_field(body, name, None)
        elif name.endswith("!"):
            _set_field(body, name, "")
    return body


def _upload_digest(request: HttpRequest) -> str:
    """Hashes a form by its fields and files. Its raw bytes will not do, as each sending has a new boundary."""
    parts: list[object] = [request.get_full_path(), sorted(request.POST.lists())]
    for file in request.FILES.values():
        upload = cast("UploadedFile[bytes]", file)
        for chunk in upload.chunks():
            parts.append(hashlib.sha256(chunk).hexdigest())
        upload.seek(0)
    return digest(json.dumps(parts))


def retry_of(request: HttpRequest) -> Retry | None:
    """Returns the request's idempotency key with a hash of the request, or None if it has no key.

    The hash tells a true repeat from a different request that uses the same key.
    """
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if not key:
        return None
    request.META[VIEW_TAKES_KEY] = True
    if is_upload(request.content_type or ""):
        return Retry(key, _upload_digest(request))
    path_and_body = request.path.encode() + b" " + request.body
    return Retry(key, hashlib.sha256(path_and_body).hexdigest())
