"""Draws one snapshot for one viewer. There are three ways to save work, and none of them takes a hand-written key.

- `Renderer.render` skips the template when its views are equal to earlier ones.
- `Renderer.render_from` also skips building the views when the builder's arguments are equal to earlier ones.
- `@reused` skips a whole function while the states that it read are unchanged.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, TypeVarTuple

from core.live import parts
from core.live.messages import DEFAULT_OPTIONS, PageOptions
from core.live.parts import Part
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.text import Language

Arguments = ParamSpec("Arguments")
Inputs = TypeVarTuple("Inputs")
Value = TypeVar("Value")

Views = Mapping[str, object]
"""The variables of a template, by name."""


class Renderer:
    """Every template gets `campaign`, `system`, `gm`, `plays` and `vault`, besides its own views."""

    def __init__(self, snapshot: Snapshot, viewer: Viewer, options: PageOptions = DEFAULT_OPTIONS) -> None:
        self.snapshot = snapshot.seen_by(viewer)
        self.viewer = viewer
        self.options = options
        self._common = {
            "campaign": snapshot.campaign.id,
            "system": snapshot.campaign.system,
            "gm": viewer.gm,
            "plays": viewer.plays,
            "vault": snapshot.campaign.vault_of_id is not None,
        }
        self._common_key = repr((*self._common.values(), viewer.language))
        self.viewer_key = viewer.fingerprint
        self.reader_key = (self.viewer_key, options.fingerprint)
        self._for_role: Renderer | None = None

    @property
    def for_anyone(self) -> "Renderer":
        """A renderer for the same role, language and group, but for no user and no options. They share its work."""
        # If it stored itself, its whole snapshot would stay in memory until the next garbage collection.
        if self.viewer.id is None and self.options is DEFAULT_OPTIONS:
            return self
        if self._for_role is None:
            viewer = self.viewer
            self._for_role = _renderer_for_role(self.snapshot, viewer.gm, viewer.plays, viewer.language, viewer.group)
        return self._for_role

    def render_uncached(self, template_name: str, /, **views: object) -> Part:
        return parts.render_uncached(template_name, self._common | views)

    def render(self, template_name: str, /, **views: object) -> Part:
        """Returns a template rendered with these views, from the cache if it has been rendered with equal ones."""
        key = parts.digest_of(template_name, self._common_key, tuple(views), parts.stand_ins(views.values()))
        part = parts.CACHE.get(key)
        if part is None:
            part = parts.CACHE.keep(key, self.render_uncached(template_name, **views))
        return part

    def render_from(self, template_name: str, build: Callable[[*Inputs], Views], *inputs: *Inputs) -> Part:
        """Returns a template rendered with `build(*inputs)`. The builder runs only if those inputs are new.

        The builder must be a function of a module, so that it cannot reach its caller's snapshot or viewer.
        """
        if "." in build.__qualname__ or build.__name__ == "<lambda>":
            raise TypeError(f"{build.__qualname__} could read more than its inputs")
        key = parts.digest_of(template_name, self._common_key, id(build), parts.stand_ins(inputs))
        part = parts.CACHE.get(key)
        if part is None:
            part = parts.CACHE.keep(key, self.render_uncached(template_name, **build(*inputs)))
        return part


@once_a_revision
def _renderer_for_role(snapshot: Snapshot, gm: bool, plays: bool, language: Language, group: str | None) -> Renderer:
    return Renderer(snapshot, Viewer(gm=gm, plays=plays, language=language, group=group))


def reused(
    draw: Callable[Concatenate[Renderer, Arguments], Value],
) -> Callable[Concatenate[Renderer, Arguments], Value]:
    """Makes a function run again for a viewer only when something that it read has changed.

    Its callers share its result, so they must not change it.
    """

    @wraps(draw)
    def remembered(renderer: Renderer, /, *arguments: Hashable) -> Value:
        memo = renderer.snapshot.memo
        return memo.recall(memo.lasting, (draw, renderer.reader_key, arguments), draw, renderer, *arguments)

    return remembered  # type: ignore[return-value]
