"""Tells an open catalogue page when its results are out of date.

The results depend on a search that only the browser knows, so they cannot be sent as a live region. The page gets a
digest in the region `stock` instead, and fetches its results again when that changes.

An outline is a short form of an entry. The outlines of a whole catalogue are kept in memory.
"""

from hashlib import blake2b

from campaigns.regions import frame_regions
from core.live.pages import live_page
from core.live.parts import Part, Regions, text_part
from core.live.renderer import Renderer, reused
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.core.parts.catalogue import Outline, may_see
from sheets.catalogue.outlines import load_outlines
from sheets.catalogue.shop import catalogue_of, film_is_running


@once_a_revision
def _outlines(snapshot: Snapshot) -> list[Outline]:
    return load_outlines(snapshot.campaign)


@reused
def _stock_digest(renderer: Renderer) -> Part:
    """Returns a digest of all that a viewer's results depend on. It covers nothing that is kept from that viewer."""
    snapshot = renderer.snapshot
    viewer = renderer.viewer

    lines = [str(film_is_running(snapshot))]
    lines.append(catalogue_of(snapshot.campaign).terms_digest(snapshot.ruleset))
    for outline in _outlines(snapshot):
        if may_see(viewer, outline):
            lines.append(f"{outline.edition} {outline.secret} {outline.proposed_by is None}")
    # What a character is offered depends on their sheet.
    for character in snapshot.collection("party"):
        if viewer.controls(character):
            lines.append(character.sheet.fingerprint.hex())

    digest = blake2b("\n".join(lines).encode(), digest_size=8)
    return text_part(digest.hexdigest())


@live_page
def catalogue_page(renderer: Renderer, subject: str) -> Regions:
    return frame_regions(renderer) | {"stock": _stock_digest(renderer)}
