"""The conversation and its composer, as regions of a page."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.safestring import SafeString

from campaigns.log import conversation, speakers
from campaigns.log.conversation import Offered
from core import log
from core.live.messages import Part, Regions, Rows
from core.live.parts import Renderer, html
from core.seats import Seat
from core.storage import log_lines
from core.storage.log_lines import Line

ENTRY = "campaigns/log.html#entry"


def _view(drawing: Renderer, line: Line, among: list[Line]) -> log.EntryView:
    snapshot = drawing.snapshot
    # The row is keyed by the line, and the entry may have been given new readers since that was read.
    viewer = drawing.viewer if drawing.viewer.id in line.insiders else replace(drawing.viewer, id=None)
    return log.show(log_lines.entry_of(snapshot, line, among), viewer, snapshot.game.words)


def _row(drawing: Renderer, line: Line, offer: log.Offer | None, among: list[Line]) -> Part:
    """An entry's button changes with later entries, so it is put into the row as that was drawn without one."""
    if offer is None:
        return drawing.fresh(ENTRY, entry=_view(drawing, line, among))
    plain = drawing.kept(_reads(drawing, line, None), partial(_row, drawing, line, None, among))
    if not (drawing.viewer.gm or log.with_offer(_view(drawing, line, among), drawing.viewer, offer).offer):
        return plain
    opening, _, rest = plain.partition(b">")
    return opening + b">" + drawing.fresh("campaigns/log.html#offer", offer=offer, revision=line.revision) + rest


def _reads(drawing: Renderer, line: Line, offer: log.Offer | None) -> tuple[str | None, ...]:
    reader = drawing.viewer.id
    return line.identity, offer, reader if reader in line.insiders else None


def entry_rows(drawing: Renderer, offered: Offered) -> Rows:
    among = sorted((line for line, _ in offered), key=lambda line: -line.revision)
    return {
        str(line.revision): drawing.kept(_reads(drawing, line, offer), partial(_row, drawing, line, offer, among))
        for line, offer in offered
    }


def entries_html(seat: Seat, offered: Offered) -> SafeString:
    return html(entry_rows(Renderer(seat.snapshot, seat.viewer), offered))


def entry_html(seat: Seat, revision: int, offer: log.Offer | None = None) -> SafeString:
    """For a toast. Empty if that revision has nothing that the viewer may read."""
    newest = log.recent(seat.snapshot, seat.viewer, before=revision + 1, count=1)
    return entries_html(seat, [(line, offer) for line, _ in newest if line.revision == revision])


def views_html(seat: Seat, entries: list[log.EntryView]) -> SafeString:
    drawing = Renderer(seat.snapshot, seat.viewer)
    return html(b"".join(drawing.fresh(ENTRY, entry=entry) for entry in entries))


def undo_button(drawing: Renderer) -> Part:
    snapshot = drawing.snapshot
    line = log.next_to_undo(snapshot)

    def views() -> dict[str, Any]:
        entry = log_lines.entry_of(snapshot, line, []) if line else None
        return {"undo": entry and log.undo_label(entry, snapshot.game.words, drawing.viewer.language)}

    return drawing.shared("table/undo.html", line and line.identity, views)


def log_rows(drawing: Renderer) -> Regions:
    offered, longer = conversation.opened(drawing.snapshot, drawing.viewer, drawing.options)
    return {"log": entry_rows(drawing, offered), "longer": " ".join(longer).encode()}


def log_regions(drawing: Renderer, speaking: str | None = None) -> Regions:
    """The log, and whom its composer can speak as and to. `speaking` is the character to offer first."""
    snapshot, viewer = drawing.snapshot, drawing.viewer
    voices = speakers.offered(snapshot, viewer)
    character = snapshot.character(speaking, viewer) if speaking else None
    first = character is not None and viewer.controls(character) and not character.archived
    if character and first:
        voices = (character.voice, *(each for each in voices if each.id != character.id))
    listeners = tuple((key, name) for key, name in snapshot.players.items() if key != viewer.id)
    return log_rows(drawing) | {
        "speakers": drawing.part("campaigns/composer.html#speakers", speakers=voices, narrates=viewer.gm and not first),
        "audience": drawing.part("campaigns/composer.html#audience", listeners=listeners),
    }
