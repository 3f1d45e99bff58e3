"""Works out which rows of a sheet came with a holding, and which rows of the entry they stand for.

A holding keeps a `Given` record of each row that it gave. The record has the row's name in the entry and its id on the
sheet. The id is None if the row has left the sheet, or is a pool that the character had already.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from rules.core.text import Name, is_named
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Given, Holding, Installed, InstalledRows
from rules.games.infinity.shop.state import Tier

# The rows of these lists can be put in the stash or given away.
PORTABLE_LISTS: tuple[InstalledRows, ...] = ("weapons", "armour")
# In these lists, a later rank's row takes the place of an earlier rank's row with the same name.
REPLACEABLE_LISTS: tuple[InstalledRows, ...] = (*PORTABLE_LISTS, "powers")


class Named(Protocol):
    """A row, or the record of one."""

    @property
    def name(self) -> Name: ...


OldT = TypeVar("OldT", bound=Named)


@dataclass
class Matching(Generic[OldT]):
    """The result of pairing old things with new ones."""

    partners: list[OldT | None]
    """For each new thing in turn, this has the old thing that it stands for, or None."""
    left_over: list[OldT]
    """These old things have no new one."""


def _pop_named(candidates: list[OldT], name: Name) -> OldT | None:
    """Removes the first candidate with this name from the list and returns it. Returns None if there is none."""
    for index, candidate in enumerate(candidates):
        if is_named(candidate.name, name):
            return candidates.pop(index)
    return None


def match_by_name(old_things: Sequence[OldT], new_things: Sequence[Named]) -> Matching[OldT]:
    """Pairs each new thing with an old one of the same name. No old thing is used twice."""
    left_over = list(old_things)
    partners = []
    for new_thing in new_things:
        partners.append(_pop_named(left_over, new_thing.name))
    return Matching(partners, left_over)


def match_by_name_then_order(old_things: Sequence[OldT], new_things: Sequence[Named]) -> Matching[OldT]:
    """Pairs things by name, and then pairs the rest in order, taking each such pair to be one thing renamed."""
    matching = match_by_name(old_things, new_things)
    for index, partner in enumerate(matching.partners):
        if partner is None and matching.left_over:
            matching.partners[index] = matching.left_over.pop(0)
    return matching


def rows_after_buying(tiers: Sequence[Tier], list_name: InstalledRows) -> list[Installed]:
    """Returns the rows that someone has after buying these tiers in order. A pool is listed each time it is gained."""
    rows: list[Installed] = []
    for tier in tiers:
        tier_rows: Sequence[Installed] = getattr(tier, list_name)
        if list_name not in REPLACEABLE_LISTS:
            rows.extend(tier_rows)
            continue
        replaced_rows = match_by_name(rows, tier_rows).partners
        for old_row, new_row in zip(replaced_rows, tier_rows, strict=True):
            if old_row is None:
                rows.append(new_row)
            else:
                rows[rows.index(old_row)] = new_row
    return rows


def _guess_records(
    sheet: InfinitySheet, holding: Holding, owned_tiers: Sequence[Tier], list_name: InstalledRows
) -> list[Given]:
    """Works out what a holding gave to one list, for a holding that was bought before such records were kept."""
    own_rows = [row for row in getattr(sheet, list_name) if row.source == holding.id]
    records = [Given(rows=list_name, name=row.name, row=row.id) for row in own_rows]

    expected_rows = rows_after_buying(owned_tiers, list_name)
    partners = match_by_name_then_order(own_rows, expected_rows).partners
    for own_row, expected_row in zip(partners, expected_rows, strict=True):
        if own_row is not None:
            continue
        # The entry has a row that the holding lacks. It still counts as given if that can be explained.
        was_given_away = list_name in PORTABLE_LISTS
        had_the_pool = list_name == "energies" and any(
            is_named(pool.name, expected_row.name) for pool in sheet.energies
        )
        if was_given_away or had_the_pool:
            records.append(Given(rows=list_name, name=expected_row.name))
    return records


def records_of(
    sheet: InfinitySheet, holding: Holding, owned_tiers: Sequence[Tier], list_name: InstalledRows
) -> list[Given]:
    """Returns the records of what a holding gave to one list, each with the id that its row has now, or None."""
    if holding.given is None:
        return _guess_records(sheet, holding, owned_tiers, list_name)

    records = [record for record in holding.given if record.rows == list_name]
    sheet_rows: Sequence[Installed] = getattr(sheet, list_name)
    ids_on_sheet = {row.id for row in sheet_rows}
    recorded_ids = {record.row for record in records}
    # What comes back from the stash has a new id, but still names its holding.
    returned_rows = [row for row in sheet_rows if row.source == holding.id and row.id not in recorded_ids]
    for index, record in enumerate(records):
        if record.row not in ids_on_sheet:
            returned_row = _pop_named(returned_rows, record.name)
            records[index] = record.but(row=returned_row.id if returned_row else None)
    return records
