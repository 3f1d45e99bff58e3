"""Draws the parts of live pages, each once for any one set of things that it reads.

A part gets no request, no user and no CSRF token, and is looked up before its views are built. So a key that leaves
something out shows a stale part, or one viewer's part to another: `tests/campaigns/test_parts.py` hunts for those.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache
from sys import intern
from threading import Lock
from typing import Any

from django.conf import settings
from django.template import Context, Engine, Template
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from core.live.messages import DEFAULT_OPTIONS, PageOptions, Part, Region
from core.storage.snapshot import Snapshot
from rules.characters import Viewer

OVERHEAD = 450
"""About what a key and its place in the cache take, in bytes."""


class Renderings:
    """The most recently used parts, up to a number of bytes."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._kept: OrderedDict[Hashable, Part] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Part | None:
        with self._lock:
            found = self._kept.get(key)
            if found is not None:
                self._kept.move_to_end(key)
            return found

    def keep(self, key: Hashable, part: Part) -> Part:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = part
                self._room -= len(part) + OVERHEAD
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1]) + OVERHEAD
        return part


CACHE = Renderings(settings.ROOM_FOR_PARTS)


@dataclass
class InUse:
    """The parts on a campaign's open pages. They hold them anyway, so these are found however full the cache is."""

    before: dict[Hashable, Part] = field(default_factory=dict)
    now: dict[Hashable, Part] = field(default_factory=dict)
    _drawn: dict[Part, Part] = field(default_factory=dict)

    def one_copy(self, part: Part) -> Part:
        """Many parts come out the same for the GM as for players, though their keys differ."""
        return self._drawn.setdefault(part, part)


def in_use(snapshot: Snapshot) -> InUse:
    return snapshot.once("parts", InUse)


@cache
def _compiled(name: str) -> Template:
    return Engine.get_default().get_template(name)


def _render(template: str, context: dict[str, Any]) -> Part:
    # Our languages write numbers alike, and looking that up for each one is slow.
    return _compiled(template).render(Context(context, use_l10n=False)).strip().encode()


def html(region: Region) -> SafeString:
    """For a page that is loaded whole."""
    return SafeString((b"".join(region.values()) if isinstance(region, dict) else region).decode())


def inner_part(template: str, /, **values: Hashable) -> SafeString:
    """The `{% part %}` tag: for a costly stretch of a template that is the same in many parts."""
    key = (template, get_language(), *values.values())
    return html(CACHE.get(key) or CACHE.keep(key, _render(template, values)))


class Renderer:
    """One snapshot as one viewer is shown it. Every template gets `campaign`, `system`, `gm`, `plays` and `vault`."""

    def __init__(self, snapshot: Snapshot, viewer: Viewer, options: PageOptions = DEFAULT_OPTIONS) -> None:
        self.snapshot, self.viewer, self.options = snapshot, viewer, options
        campaign = snapshot.campaign
        self._context = {"campaign": campaign.id, "system": campaign.system, "gm": viewer.gm, "plays": viewer.plays}
        self._context["vault"] = campaign.vault_of_id is not None
        rules = snapshot.ruleset.fingerprint.hex()
        self._setting = intern(f"{campaign.id} {rules} {viewer.language} {viewer.gm} {viewer.plays}")
        self._in_use = in_use(snapshot)

    def fresh(self, template: str, /, **context: Any) -> Part:
        """Drawn every time: for what is read from tables that have nothing to key it by."""
        return _render(template, self._context | context)

    def part(self, template: str, /, **values: Hashable) -> Part:
        """For a template that is given a few plain values, which are then its key."""
        return self.shared(template, tuple(values.values()), lambda: values)

    def shared(self, template: str, reads: Hashable, views: Callable[[], dict[str, Any]]) -> Part:
        """Viewers with the same role and language share this part, so `reads` must say whatever sets them apart."""
        return self.kept((template, reads), lambda: self.fresh(template, **views()))

    def private(self, template: str, reads: Hashable, views: Callable[[], dict[str, Any]]) -> Part:
        return self.shared(template, (self.viewer.id, reads), views)

    def until_changed(self, name: Hashable, draw: Callable[[], Part]) -> Part:
        """For a part whose key would take queries to work out. Only talk leaves it standing."""
        return self.snapshot.until_changed((self.viewer, name), draw)

    def kept(self, reads: tuple[Hashable, ...], draw: Callable[[], Part]) -> Part:
        key = (self._setting, *reads)
        found = self._in_use.now.get(key)
        if found is not None:
            return found
        # Many parts are empty, so none of these can be tested for truth.
        found = self._in_use.before.get(key)
        if found is None:
            found = CACHE.get(key)
        if found is None:
            found = CACHE.keep(key, self._in_use.one_copy(draw()))
        self._in_use.now[key] = found
        return found
