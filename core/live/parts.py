"""Renders the parts of live pages, and caches each by everything that it was made from.

A part's template gets plain values and frozen views. It gets no request, no user and no database row. Its key is a
digest of all that it gets, so two viewers share a part only if they would have been sent the same HTML anyway.
"""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from threading import Lock
from weakref import WeakValueDictionary

from django.conf import settings
from django.utils.safestring import SafeString
from pydantic_core import to_json

from core.templating import compiler
from core.web.language import language_code

OVERHEAD = 450
"""A cached part takes about this many bytes besides its content."""
PLAIN_TYPES = frozenset({str, int, bool, type(None), tuple, list, dict})


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Part:
    content: bytes
    """This is HTML in UTF-8, which takes half the memory that it would as text."""
    made_from: "Part | None" = field(default=None, compare=False)
    """This other part stays in the cache for as long as this one is in use."""


Rows = dict[str, Part]
"""The rows of a list, in order. Each is one element, and its key here is that element's `data-key`."""
Region = Part | Rows
Regions = dict[str, Region]
"""Each region fills the element whose id is `live-` and the region's name."""

EMPTY = Part(b"")


@lru_cache(maxsize=256)
def text_part(text: str) -> Part:
    """Returns a part that holds a value for the page's scripts, such as an id. The text is not escaped."""
    return Part(text.encode())


def html(region: Region) -> SafeString:
    """Returns a region as text, for a page that is loaded whole."""
    if isinstance(region, Part):
        return SafeString(region.content.decode())
    return SafeString(b"".join(row.content for row in region.values()).decode())


class PartCache:
    """Finds every part that an open page still holds, and the latest others up to a number of bytes."""

    def __init__(self, room: int) -> None:
        self._parts: WeakValueDictionary[Hashable, Part] = WeakValueDictionary()
        self._latest: OrderedDict[Hashable, Part] = OrderedDict()
        self._room = room
        self._lock = Lock()
        self.get = self._parts.get

    def keep(self, key: Hashable, part: Part) -> Part:
        """Stores a part and returns it. The oldest parts make room for it."""
        with self._lock:
            # If another thread has drawn the same part meanwhile, both use that one.
            part = self._parts.setdefault(key, part)
            if key not in self._latest:
                self._latest[key] = part
                self._room -= len(part.content) + OVERHEAD
            while self._room < 0:
                _key, oldest = self._latest.popitem(last=False)
                self._room += len(oldest.content) + OVERHEAD
        return part


CACHE = PartCache(settings.ROOM_FOR_PARTS)


def digest_of(*values: object) -> bytes:
    """Returns a digest of every field of these values. Raises an error for one that is no plain data, such as a row."""
    # Without `serialize_as_any`, the fields that a subclass adds to a view would be left out.
    return blake2b(to_json(values, serialize_as_any=True, bytes_mode="hex"), digest_size=16).digest()


def stand_ins(values: Iterable[object]) -> list[object]:
    """Returns what stands for each of a template's inputs in a digest. Most are plain, and stand for themselves."""
    return [value if type(value) in PLAIN_TYPES else stand_in(value) for value in values]


def stand_in(value: object) -> object:
    """Returns what stands for an input that is not plain. A view or a state has a digest of its own."""
    fingerprint = getattr(value, "fingerprint", None)
    if fingerprint is not None:
        return fingerprint
    if type(value) is SafeString:
        # The same letters as plain text would be escaped, and so give a different part.
        return {"safe HTML": value}
    if hasattr(value, "__next__"):
        raise TypeError("The digest would use up this iterator. Pass a tuple instead.")
    return value


def render_uncached(template_name: str, context: Mapping[str, object]) -> Part:
    text = compiler.render(template_name, context)
    return Part(text.strip().encode())


def inner_part(template_name: str, /, **views: object) -> SafeString:
    """Renders the `{% part %}` tag, which is for a costly stretch of a template that many parts have in common."""
    key = digest_of(template_name, language_code(), tuple(views), stand_ins(views.values()))
    part = CACHE.get(key)
    if part is None:
        part = CACHE.keep(key, render_uncached(template_name, views))
    return html(part)
