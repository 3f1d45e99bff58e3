"""How an open catalogue page learns that its results are out of date."""

from hashlib import blake2b

from campaigns.regions import frame_regions
from core.live.pages import live_page
from core.live.parts import Part, Regions, text_part
from core.live.renderer import Renderer, reused
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.core.parts.catalogue import Outline, may_see
from sheets.catalogue.outlines import outlines
from sheets.catalogue.shop import catalogue_of, film_is_running


@once_a_revision
def _outlines(snapshot: Snapshot) -> list[Outline]:
    return list(outlines(snapshot.campaign))


@reused
def _stock_digest(drawing: Renderer) -> Part:
    """Returns a digest of all that a viewer's results depend on. It reads nothing that is kept from that viewer."""
    snapshot, viewer = drawing.snapshot, drawing.viewer
    parts = [str(film_is_running(snapshot))]
    parts.append(catalogue_of(snapshot.campaign).terms_digest(snapshot.ruleset))
    for outline in _outlines(snapshot):
        if may_see(viewer, outline):
            parts.append(f"{outline.edition} {outline.secret} {outline.proposed_by is None}")
    for character in snapshot.collection("party"):
        if viewer.controls(character):
            parts.append(character.sheet.fingerprint.hex())
    return text_part(blake2b("\n".join(parts).encode(), digest_size=8).hexdigest())


@live_page
def catalogue_page(drawing: Renderer, subject: str) -> Regions:
    """The results depend on a search that only the browser knows, so the page fetches them when `stock` changes."""
    return frame_regions(drawing) | {"stock": _stock_digest(drawing)}
