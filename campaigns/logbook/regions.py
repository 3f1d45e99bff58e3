"""The log and its chat box, as regions of a page."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.safestring import SafeString

from campaigns import shown
from campaigns.live.messages import Part, Regions, Rows
from campaigns.live.parts import Drawing, html
from campaigns.logbook import lines, log
from campaigns.logbook.lines import Line
from campaigns.membership.seats import Seat

ENTRY = "campaigns/log.html#entry"

Offered = list[tuple[Line, log.Offer | None]]


def _view(drawing: Drawing, line: Line, among: list[Line]) -> log.EntryView:
    snapshot = drawing.snapshot
    # The row is keyed by the line, and the entry may have been given new readers since that was read.
    viewer = drawing.viewer if drawing.viewer.id in line.insiders else replace(drawing.viewer, id=None)
    return log.show(lines.entry_of(snapshot, line, among), viewer, snapshot.game.words)


def _row(drawing: Drawing, line: Line, offer: log.Offer | None, among: list[Line]) -> Part:
    """An entry's button changes with later entries, so it is put into the row as that was drawn without one."""
    if offer is None:
        return drawing.fresh(ENTRY, entry=_view(drawing, line, among))
    plain = drawing.kept(_reads(drawing, line, None), partial(_row, drawing, line, None, among))
    if not (drawing.viewer.gm or log.with_offer(_view(drawing, line, among), drawing.viewer, offer).offer):
        return plain
    opening, _, rest = plain.partition(b">")
    return opening + b">" + drawing.fresh("campaigns/log.html#offer", offer=offer, revision=line.revision) + rest


def _reads(drawing: Drawing, line: Line, offer: log.Offer | None) -> tuple[str | None, ...]:
    reader = drawing.viewer.id
    return line.identity, offer, reader if reader in line.insiders else None


def entry_rows(drawing: Drawing, offered: Offered) -> Rows:
    among = [line for line, _ in offered]
    return {
        str(line.revision): drawing.kept(_reads(drawing, line, offer), partial(_row, drawing, line, offer, among))
        for line, offer in offered
    }


def entries_html(seat: Seat, offered: Offered) -> SafeString:
    return html(entry_rows(Drawing(seat.snapshot, seat.viewer), offered))


def entry_html(seat: Seat, revision: int, offer: log.Offer | None = None) -> SafeString:
    """For a toast. Empty if that revision has nothing that the viewer may read."""
    newest = log.recent(seat.snapshot, seat.viewer, before=revision + 1, count=1)
    return entries_html(seat, [(line, offer) for line, _ in newest if line.revision == revision])


def views_html(seat: Seat, entries: list[log.EntryView]) -> SafeString:
    drawing = Drawing(seat.snapshot, seat.viewer)
    return html(b"".join(drawing.fresh(ENTRY, entry=entry) for entry in entries))


def undo_button(drawing: Drawing) -> Part:
    snapshot = drawing.snapshot
    line = log.next_to_undo(snapshot)

    def views() -> dict[str, Any]:
        entry = lines.entry_of(snapshot, line, []) if line else None
        return {"undo": entry and log.undo_label(entry, snapshot.game.words, drawing.viewer.language)}

    return drawing.shared("combat/undo.html", line and line.identity, views)


def log_rows(drawing: Drawing) -> Rows:
    return entry_rows(drawing, log.recent(drawing.snapshot, drawing.viewer))


def log_regions(drawing: Drawing, speaking: str | None = None) -> Regions:
    """The log, and whom its chat box can speak as and to. `speaking` is the character to offer first."""
    snapshot, viewer = drawing.snapshot, drawing.viewer
    speakers = [] if viewer.gm else shown.own_characters(snapshot, viewer)
    character = snapshot.character(speaking, viewer) if speaking else None
    if character and viewer.controls(character) and not character.archived:
        speakers = [character]
    return {
        "log": log_rows(drawing),
        "speaker": drawing.part(
            "campaigns/log.html#speaker",
            speakers=tuple((each.id, each.name) for each in speakers),
            listeners=tuple((key, name) for key, name in snapshot.players.items() if key != viewer.id),
        ),
    }
