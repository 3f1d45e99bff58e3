"""Renders a template from view objects alone, once for each distinct set of them.

A piece gets no request, no user and no CSRF token. What it shows is therefore decided by its views, and two
viewers who may see the same thing share one rendering.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from pydantic_core import to_json

MEGABYTE = 2**20
OVERHEAD = 250
"""About what a key and its place in the cache take."""
PART = 2000
"""Rows and entries are shorter than this and last for many revisions. Whole regions seldom outlast one."""


class Renderings:
    """The most recently used HTML, up to a number of bytes."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> bytes | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def keep(self, key: Hashable, html: bytes) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = html
                self._room -= len(html) + OVERHEAD
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1]) + OVERHEAD


_parts, _regions, _aliases = Renderings(24 * MEGABYTE), Renderings(4 * MEGABYTE), Renderings(12 * MEGABYTE)


def _key(identity: object) -> bytes:
    return hashlib.sha256(to_json(identity)).digest()


def _find(key: bytes) -> SafeString | None:
    html = _parts.get(key)
    html = _regions.get(key) if html is None else html
    return None if html is None else SafeString(html.decode())


def recalled(alias: str) -> SafeString | None:
    """A piece by a name that is cheaper to make than its views, and that must tell them apart just as well."""
    key = _aliases.get(alias)
    return _find(key) if key else None


def piece(template: str, alias: str | None = None, /, **views: Any) -> SafeString:
    key = _key([template, get_language(), views])
    if alias:
        _aliases.keep(alias, key)
    found = _find(key)
    if found is None:
        found = SafeString(render_to_string(template, views).strip())
        (_parts if len(found) < PART else _regions).keep(key, found.encode())
    return found
