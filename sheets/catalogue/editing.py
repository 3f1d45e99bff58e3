"""Adds, changes and removes entries. The GM stocks the catalogue, and players propose entries for it.

An entry's edition is a digest of its content. Two entries of the same edition say the same thing.

An outline is a short form of an entry. The outlines of a whole catalogue are kept in memory.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Sum
from django.db.models.functions import Length

from accounts.keys import new_id
from core.models import Record
from core.seats import Seat
from core.storage import records, write_priority
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.core.events import GM_ONLY, Event
from rules.core.parts.catalogue import LONGEST_ENTRY, MOST_CHARACTERS, MOST_ENTRIES, CatalogueEntry, may_see
from rules.errors import ForbiddenError, RuleError, TooLargeError
from sheets.catalogue.models import COLLECTION
from sheets.catalogue.outlines import load_outlines
from sheets.catalogue.queries import find_entry
from sheets.catalogue.shop import catalogue_of

MOST_PROPOSALS = 30
"""One player may have this many proposals waiting for the GM."""
MOST_NAMES_IN_LOG = 5


class PreparedEntry(NamedTuple):
    """This is a new entry, with the unsaved row that will store it."""

    entry: CatalogueEntry
    record: Record


def _stored_size(entry: CatalogueEntry) -> int:
    """Returns the length of an entry's JSON, in characters."""
    return len(entry.model_dump_json(exclude_defaults=True))


def _check_entry(seat: Seat, entry: CatalogueEntry) -> None:
    """Refuses an entry that names something unknown to the rules, or that cannot be shown."""
    catalogue = catalogue_of(seat.campaign)
    catalogue.check(entry, seat.snapshot.ruleset)
    # Whatever is stored must be drawn for everyone, so a failure to draw it has to come before the write.
    catalogue.parts(entry, seat.snapshot.ruleset)


def checked_size(entry: CatalogueEntry) -> int:
    """Returns an entry's stored size. Raises `TooLargeError` if that is more than one entry may have."""
    size = _stored_size(entry)
    if size > LONGEST_ENTRY:
        raise TooLargeError("entry_too_long", name=entry.name, most=f"{LONGEST_ENTRY:,}")
    return size


def check_room(seat: Seat, added_count: int, added_size: int) -> None:
    """Refuses a change that would leave too many entries, too many proposals of the sender's, or too much text."""
    outlines = load_outlines(seat.campaign)
    if len(outlines) + added_count > MOST_ENTRIES:
        raise TooLargeError("catalogue_full", most=f"{MOST_ENTRIES:,}")

    if not seat.viewer.gm:
        own_proposals = [outline for outline in outlines if outline.proposed_by == seat.user.id]
        if len(own_proposals) + added_count > MOST_PROPOSALS:
            raise RuleError("too_many_proposals", most=MOST_PROPOSALS)

    stored_entries = Record.objects.filter(campaign=seat.campaign, collection=COLLECTION)
    totals = stored_entries.aggregate(size=Sum(Length("state"), default=0))
    if totals["size"] + added_size > MOST_CHARACTERS:
        raise TooLargeError("catalogue_too_long", most=f"{MOST_CHARACTERS:,}")


def _existing_ids_by_edition(seat: Seat) -> dict[str, str]:
    """Returns the entries that the sender would be adding a second time.

    Only those that the sender may see count, so that adding an entry never gives away a secret one.
    """
    viewer = seat.viewer
    ids_by_edition = {}
    for outline in load_outlines(seat.campaign):
        # A player's proposal does not stop the GM from stocking the same thing.
        if viewer.gm and outline.proposed_by:
            continue
        if may_see(viewer, outline):
            ids_by_edition[outline.edition] = outline.id
    return ids_by_edition


def _name_as_json(entry: CatalogueEntry) -> Any:
    """Returns an entry's name for the log. It is a string, or an object with a string for each language."""
    return entry.model_dump(mode="json", include={"name"})["name"]


def _log(change: Write, code: str, entry: CatalogueEntry, **values: object) -> None:
    """Logs an event about an entry. Only the GM reads it, and the player who proposed the entry, if one did."""
    readers = (entry.proposed_by,) if entry.proposed_by else GM_ONLY
    change.report([Event(code=code, values=values, readers=readers)])


def _log_additions(change: Write, entries: list[CatalogueEntry]) -> None:
    """Logs how many entries were added or proposed, with the names of the first few."""
    names = [_name_as_json(entry) for entry in entries[:MOST_NAMES_IN_LOG]]
    if len(entries) > MOST_NAMES_IN_LOG:
        names.append("…")
    code = "ware_proposed" if entries[0].proposed_by else "wares_added"
    _log(change, code, entries[0], count=len(entries), names=names)


def _prepare(seat: Seat, entry: CatalogueEntry) -> PreparedEntry:
    record = Record(key=entry.id, campaign=seat.campaign)
    records.fill(record, entry)
    # An entry that could not be read back would take the catalogue with it, so this fails before it is stored.
    records.decode(seat.campaign.game, record.kind, record.state, record.format)
    return PreparedEntry(entry, record)


def _insert(prepared_by_edition: dict[str, PreparedEntry], change: Write) -> None:
    """Stores the entries under the campaign's lock. They go in one write, so that one undo takes them all."""
    # Since the entries were prepared, the sender's role may have changed, and someone may have added the same ones.
    seat = change.seat.require_player()
    existing = _existing_ids_by_edition(seat)
    additions = [prepared for edition, prepared in prepared_by_edition.items() if edition not in existing]
    if not additions:
        return
    if not additions[0].entry.proposed_by:
        seat.require_gm()

    change.create([addition.record for addition in additions])
    _log_additions(change, [addition.entry for addition in additions])


def _store_new_entries(seat: Seat, entries_by_edition: dict[str, CatalogueEntry]) -> None:
    # Every table of the server waits for a write, so the rows are made ready before it begins.
    prepared_by_edition = {edition: _prepare(seat, entry) for edition, entry in entries_by_edition.items()}
    write_priority.give_way()
    run_write(seat, partial(_insert, prepared_by_edition))


def _as_sent_by(seat: Seat, entry: CatalogueEntry, entry_id: str) -> CatalogueEntry:
    """Returns an entry with this id, as the GM's stock or as a player's proposal. A proposal is never secret."""
    if seat.viewer.gm:
        return entry.but(id=entry_id, proposed_by=None)
    return entry.but(id=entry_id, proposed_by=seat.user.id, secret=False)


def add_entries(seat: Seat, entries: Sequence[CatalogueEntry]) -> list[CatalogueEntry]:
    """Adds the GM's entries or a player's proposals, and returns them as they are stored.

    An entry that is there already is not added again, so a retry is safe. It is returned with the id that it has.
    """
    seat.require_player()  # This refuses a spectator.
    editions = [entry.edition for entry in entries]
    ids_by_edition = _existing_ids_by_edition(seat)
    new_entries = {}
    for edition, entry in zip(editions, entries, strict=True):
        if edition not in ids_by_edition:
            new_entries[edition] = _as_sent_by(seat, entry, new_id())

    added_size = 0
    for entry in new_entries.values():
        _check_entry(seat, entry)
        added_size += checked_size(entry)
    check_room(seat, len(new_entries), added_size)

    if new_entries:
        _store_new_entries(seat, new_entries)
        ids_by_edition = _existing_ids_by_edition(seat)

    secret_ids = {outline.id for outline in load_outlines(seat.campaign) if outline.secret}
    stored_entries = []
    for edition, entry in zip(editions, entries, strict=True):
        entry_id = ids_by_edition.get(edition, entry.id)
        stored_entries.append(_as_sent_by(seat, entry, entry_id).but(secret=entry_id in secret_ids))
    return stored_entries


def editable_entry(seat: Seat, entry_id: str) -> CatalogueEntry:
    """Returns an entry. Raises `ForbiddenError` unless the seat is the GM's, or the entry is its own proposal."""
    entry = find_entry(seat.require_player(), entry_id)
    # A player finds no proposals but their own.
    if not seat.viewer.gm and not entry.proposed_by:
        raise ForbiddenError("gm_only")
    return entry


def change_entry(
    seat: Seat, entry_id: str, edit: Callable[[CatalogueEntry], dict[str, Any]], retry: Retry | None = None
) -> Receipt:
    """Changes an entry. `edit` gets the entry as it is under the lock, and returns all the fields that it is to have.

    Only the GM may accept a proposal, or change whether an entry is secret.
    """

    def work(change: Write) -> None:
        old = editable_entry(change.seat, entry_id)
        new = old.model_validate(edit(old) | {"id": entry_id})
        if new.secret != old.secret or new.proposed_by != old.proposed_by:
            change.seat.require_gm()
            if new.proposed_by:
                # Even the GM can only clear the proposer, and cannot name another.
                new = new.but(proposed_by=old.proposed_by)

        _check_entry(change.seat, new)
        new_size = checked_size(new)
        if new.edition != old.edition:
            check_room(change.seat, added_count=0, added_size=new_size - _stored_size(old))
        if new == old:
            return

        change.save({entry_id: new}, {entry_id: change.entry.revision})
        is_accepted = old.proposed_by and not new.proposed_by
        code = "ware_accepted" if is_accepted else "ware_edited"
        _log(change, code, old, name=_name_as_json(old))

    # This fills the cache of outlines, so that a large catalogue is not read while the lock is held.
    load_outlines(seat.campaign)
    return run_write(seat, work, retry)


def remove_entry(seat: Seat, entry_id: str, retry: Retry | None = None) -> Receipt:
    """Removes an entry from the catalogue. Characters who have bought it keep it."""

    def work(change: Write) -> None:
        entry = editable_entry(change.seat, entry_id)
        change.save({entry_id: None}, {entry_id: change.entry.revision})
        _log(change, "ware_removed", entry, name=_name_as_json(entry))

    return run_write(seat, work, retry)
