"""Performs the commands that rewrite a line of the log: amending it, retracting it, or striking it from the replay."""

from core import log
from core.models import Entry
from core.seats import Seat
from core.storage import formats
from core.storage.writes import Write
from rules.core.channels import TALK
from rules.core.commands.lines import LineCommand, LoggedLine
from rules.core.events import GM_ONLY, Event, widest
from rules.errors import InvalidError, MissingError


def find_entry(seat: Seat, revision: int) -> Entry:
    """Returns the entry of a revision. Raises `MissingError` if there is none that the seat may read."""
    entries = log.listed(seat.campaign, seat.viewer)
    entry = entries.filter(revision=min(revision, log.HIGHEST_REVISION)).first()
    if entry is None:
        raise MissingError
    return entry


def quote_line(write: Write, revision: int) -> None:
    """Notes which line a write answers. Raises `InvalidError` unless that is talk which its sender may read."""
    original = log.listed(write.seat.campaign, write.seat.viewer).filter(revision=revision).first()
    if original is None or original.events[0]["code"] not in TALK:
        raise InvalidError("quote_missing", field="quote")
    write.entry.quotes = revision


def rewrite_line(write: Write, command: LineCommand) -> None:
    """Changes an earlier entry in place, as the command says.

    The write's own entry names that revision, so that a tool which follows the log knows what to read again.
    """
    seat = write.seat.require_gm() if command.gm_only else write.seat.require_player()
    entry = find_entry(seat, command.revision)
    old_line = LoggedLine(tuple(log.events_of(entry)), entry.author_id, entry.omitted)
    new_line, notice_code = command.rewrite(old_line, seat.viewer)
    _store_line(entry, new_line)

    if command.gm_only:
        readers = GM_ONLY
        apart = None
    else:
        readers = widest(*(event.readers for event in new_line.events))
        apart = new_line.events[0].apart
    values = {"by": write.entry.author_name, "revision": entry.revision}
    write.report([Event(code=notice_code, values=values, readers=readers, apart=apart)])


def _store_line(entry: Entry, line: LoggedLine) -> None:
    entry.events = [log.stored_form(event) for event in line.events]
    entry.omitted = line.omitted
    # The events were upgraded as they were read.
    entry.format = formats.current_version()
    entry.edition += 1
    entry.save(update_fields=["events", "omitted", "format", "edition"])
