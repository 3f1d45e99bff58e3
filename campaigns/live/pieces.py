"""Renders a template from view objects alone, once for each distinct set of them.

A piece gets no request, no user and no CSRF token. What it shows is therefore decided by its views, and two
viewers who may see the same thing share one rendering.
"""

import hashlib
from collections import OrderedDict
from threading import Lock
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from pydantic_core import to_json

KEPT = 2000

_rendered: OrderedDict[bytes, SafeString] = OrderedDict()
_lock = Lock()


def piece(template: str, /, **views: Any) -> SafeString:
    key = hashlib.blake2b(to_json([template, get_language(), views]), digest_size=20).digest()
    with _lock:
        if key in _rendered:
            _rendered.move_to_end(key)
            return _rendered[key]
    html = mark_safe(render_to_string(template, views).strip())
    with _lock:
        _rendered[key] = html
        if len(_rendered) > KEPT:
            _rendered.popitem(last=False)
    return html
