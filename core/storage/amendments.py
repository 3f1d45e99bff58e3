"""Amending, retracting and striking: the commands that rewrite an entry of the log."""

from core import log
from core.models import Entry
from core.seats import Seat
from core.storage import formats
from core.storage.writes import Write
from rules.core.commands.lines import LineCommand, LoggedLine
from rules.core.events import GM_ONLY, Event, widest
from rules.errors import MissingError


def find(seat: Seat, revision: int) -> Entry:
    entry = log.listed(seat.campaign, seat.viewer).filter(revision=min(revision, 2**31 - 1)).first()
    if entry is None:
        raise MissingError
    return entry


def rewrite_line(current: Write, command: LineCommand) -> None:
    """Its own entry names the line, so that a tool which follows the log knows what to read again."""
    seat = current.seat.as_gm() if command.gm_only else current.seat.as_player()
    entry = find(seat, command.revision)
    line, code = command.rewrite(LoggedLine(tuple(log.events_of(entry)), entry.author_id, entry.omitted), seat.viewer)
    entry.events = [event.model_dump(mode="json", exclude_defaults=True) for event in line.events]
    entry.omitted, entry.format, entry.edition = line.omitted, formats.current(), entry.edition + 1
    entry.save(update_fields=["events", "omitted", "format", "edition"])
    readers = GM_ONLY if command.gm_only else widest(*(event.readers for event in line.events))
    values = {"by": current.entry.author_name, "revision": entry.revision}
    current.report([Event(code=code, values=values, readers=readers)])
