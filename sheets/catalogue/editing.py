"""Adding, changing and removing entries. The GM stocks the catalogue, and players propose."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db.models import Sum
from django.db.models.functions import Length

from accounts.keys import new_id
from core.models import Record
from core.seats import Seat
from core.storage import records, write_priority
from core.storage.writes import Receipt, Retry, Write, write
from rules.core.events import GM_ONLY, Event
from rules.core.parts.catalogue import LONGEST_ENTRY, MOST_CHARACTERS, MOST_ENTRIES, CatalogueEntry, may_see
from rules.errors import ForbiddenError, RuleError, TooLargeError
from sheets.catalogue.models import SHELF
from sheets.catalogue.outlines import outlines
from sheets.catalogue.queries import find_ware
from sheets.catalogue.shop import catalogue_of

MOST_PROPOSALS = 30
MOST_NAMED = 5


def _size(ware: CatalogueEntry) -> int:
    return len(ware.model_dump_json(exclude_defaults=True))


def _checked_size(seat: Seat, ware: CatalogueEntry) -> int:
    catalogue_of(seat.campaign).check(ware, seat.snapshot.ruleset)
    # Whatever is stored must be drawn for everyone, so a failure to draw it has to come before the write.
    catalogue_of(seat.campaign).parts(ware, seat.snapshot.ruleset)
    size = _size(ware)
    if size > LONGEST_ENTRY:
        raise TooLargeError("entry_too_long", name=ware.name, most=f"{LONGEST_ENTRY:,}")
    return size


def _check_room(seat: Seat, count: int, size: int) -> None:
    known = outlines(seat.campaign)
    if len(known) + count > MOST_ENTRIES:
        raise TooLargeError("catalogue_full", most=f"{MOST_ENTRIES:,}")
    if not seat.viewer.gm and count + sum(each.proposed_by == seat.user.id for each in known) > MOST_PROPOSALS:
        raise RuleError("too_many_proposals", most=MOST_PROPOSALS)
    stored = Record.objects.filter(campaign=seat.campaign, collection=SHELF).aggregate(
        size=Sum(Length("state"), default=0)
    )
    if stored["size"] + size > MOST_CHARACTERS:
        raise TooLargeError("catalogue_too_long", most=f"{MOST_CHARACTERS:,}")


def _editions(seat: Seat) -> dict[str, str]:
    """Of the entries that the sender would be adding a second time, with their ids."""
    alike = (each for each in outlines(seat.campaign) if may_see(seat.viewer, each))
    return {each.edition: each.id for each in alike if not (seat.viewer.gm and each.proposed_by)}


def _tell(current: Write, code: str, ware: CatalogueEntry, **values: Any) -> None:
    readers = (ware.proposed_by,) if ware.proposed_by else GM_ONLY
    event = Event(code=code, values=values or ware.model_dump(mode="json", include={"name"}), readers=readers)
    current.report([event])


def _as_record(seat: Seat, ware: CatalogueEntry) -> Record:
    record = Record(key=ware.id, campaign=seat.campaign)
    records.fill(record, ware)
    # An entry that could not be read back would take the catalogue with it, so this fails before it is stored.
    records.decode_once(seat.campaign.game, record.kind, record.state, record.format)
    return record


def _add_all(wares: dict[str, CatalogueEntry], prepared: dict[str, Record], current: Write) -> None:
    """Stores the entries in one write, so that one undo takes them all. Both mappings are keyed by edition."""
    seat = current.seat.as_player()
    known = _editions(seat)
    editions = [edition for edition in wares if edition not in known]
    if not editions:
        return
    first = wares[editions[0]]
    if not first.proposed_by:
        seat.as_gm()
    current.create([prepared[edition] for edition in editions])
    names = [wares[edition].model_dump(mode="json")["name"] for edition in editions[:MOST_NAMED]]
    if len(editions) > MOST_NAMED:
        names.append("…")
    _tell(current, "ware_proposed" if first.proposed_by else "wares_added", first, count=len(editions), names=names)


def add(seat: Seat, wares: Sequence[CatalogueEntry]) -> list[CatalogueEntry]:
    """Returns them as they are stored. One that is there already is not added again, so a retry is safe."""
    own: dict[str, Any] = (
        {"proposed_by": None} if seat.as_player().viewer.gm else {"proposed_by": seat.user.id, "secret": False}
    )
    editions, known = [ware.edition for ware in wares], _editions(seat)
    new = {
        edition: ware.but(id=new_id(), **own)
        for edition, ware in zip(editions, wares, strict=True)
        if edition not in known
    }
    _check_room(seat, len(new), sum(_checked_size(seat, ware) for ware in new.values()))
    if new:
        # Every table of the server waits for a write, so the rows are made ready before it begins.
        prepared = {edition: _as_record(seat, ware) for edition, ware in new.items()}
        write_priority.give_way()
        write(seat, partial(_add_all, new, prepared))
        known = _editions(seat)
    hidden = {each.id for each in outlines(seat.campaign) if each.secret}
    keys = [known.get(edition, ware.id) for edition, ware in zip(editions, wares, strict=True)]
    return [ware.but(**own).but(id=key, secret=key in hidden) for key, ware in zip(keys, wares, strict=True)]


def own_ware(seat: Seat, key: str) -> CatalogueEntry:
    ware = find_ware(seat.as_player(), key)
    if not (seat.viewer.gm or ware.proposed_by):
        raise ForbiddenError("gm_only")
    return ware


def change(
    seat: Seat, key: str, edit: Callable[[CatalogueEntry], dict[str, Any]], retry: Retry | None = None
) -> Receipt:
    """`edit` gets the entry as it is under the lock, and returns all the fields that it is to have."""

    def work(current: Write) -> None:
        old = own_ware(current.seat, key)
        new = old.model_validate(edit(old) | {"id": key})
        if (new.secret, new.proposed_by) != (old.secret, old.proposed_by):
            current.seat.as_gm()
            new = new.but(proposed_by=new.proposed_by and old.proposed_by)
        size = _checked_size(current.seat, new)
        if new.edition != old.edition:
            _check_room(current.seat, 0, size - _size(old))
        if new != old:
            current.save({key: new}, {key: current.entry.revision})
            _tell(current, "ware_accepted" if old.proposed_by and not new.proposed_by else "ware_edited", old)

    outlines(seat.campaign)
    return write(seat, work, retry)


def remove(seat: Seat, key: str, retry: Retry | None = None) -> Receipt:
    """Those who have bought it keep it."""

    def work(current: Write) -> None:
        old = own_ware(current.seat, key)
        current.save({key: None}, {key: current.entry.revision})
        _tell(current, "ware_removed", old)

    return write(seat, work, retry)
