"""Adds, replaces and removes the rows that come with one holding: its weapons, armour, powers and energy pools."""

from collections.abc import Callable, Sequence
from typing import Any

from rules.core.text import Name, is_named
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Energy, Given, Holding, Installed, InstalledRows
from rules.games.infinity.shop import given_rows
from rules.games.infinity.shop.state import InfinityEntry, Tier

# A pool that is gained again is not added twice. Its maximum rises by 5 the first time, then by 3, 1 and 1.
RISES_FOR_GAINING_AGAIN = (5, 3, 1, 1)
# A row keeps these fields when a later rank or an edit of its entry replaces it.
FIELDS_FILLED_IN_PLAY = ("id", "source", "fired", "used", "worn", "spent", "waited", "regained", "energy")

NewId = Callable[[], str]


def _rise_for_gaining_again(times: int) -> int:
    return sum(RISES_FOR_GAINING_AGAIN[:times])


class RowInstaller:
    """Works on a copy of a sheet. Afterwards, `sheet` is the new sheet and `records` lists what the holding gave."""

    def __init__(self, sheet: InfinitySheet, holding: Holding, entry: InfinityEntry, new_id: NewId) -> None:
        self.sheet = sheet
        self.holding = holding
        self.entry = entry
        self.new_id = new_id
        self.records: list[Given] = []

    def add_tier(self, tier: Tier) -> None:
        """Adds the rows of a tier that has just been bought. Each replaces an earlier tier's row of the same name."""
        for list_name in given_rows.REPLACEABLE_LISTS:
            new_rows: Sequence[Installed] = getattr(tier, list_name)
            matching = given_rows.match_by_name(self._earlier_records(list_name), new_rows)
            self.records += matching.left_over
            for record, row in zip(matching.partners, new_rows, strict=True):
                if record and record.row:
                    self._replace_row(record, row)
                else:
                    self._add_row(list_name, row)

        self.records += self._earlier_records("energies")
        for pool in tier.energies:
            self._gain_pool(pool)

    def update_to(self, tiers: Sequence[Tier]) -> None:
        """Makes the holding's rows those that these tiers give, after the entry has been edited."""
        for list_name in given_rows.REPLACEABLE_LISTS:
            self._update_list(list_name, tiers)
        self._update_pools(tiers)

    def _update_list(self, list_name: InstalledRows, tiers: Sequence[Tier]) -> None:
        new_rows = given_rows.rows_after_buying(tiers, list_name)
        matching = given_rows.match_by_name_then_order(self._earlier_records(list_name), new_rows)
        for dropped in matching.left_over:
            self._remove_row(list_name, dropped.row)
        for record, row in zip(matching.partners, new_rows, strict=True):
            if record:
                self._replace_row(record, row)
            else:
                self._add_row(list_name, row)

    def _update_pools(self, tiers: Sequence[Tier]) -> None:
        new_pools = given_rows.rows_after_buying(tiers, "energies")
        matching = given_rows.match_by_name_then_order(self._earlier_records("energies"), new_pools)
        for index, record in enumerate(matching.partners):
            # Only the holding that brought a pool can rename it. Any other now gains a different pool.
            if record and not record.row and not is_named(record.name, new_pools[index].name):
                matching.left_over.append(record)
                matching.partners[index] = None

        for dropped in matching.left_over:
            self._lose_pool(dropped)
        for record, pool in zip(matching.partners, new_pools, strict=True):
            if record:
                self._replace_row(record, pool)
            else:
                self._gain_pool(pool)

    def _earlier_records(self, list_name: InstalledRows) -> list[Given]:
        """Returns the records of what the holding had given to one list before this change."""
        owned_tiers = self.entry.tiers[: self.holding.level]
        return given_rows.records_of(self.sheet, self.holding, owned_tiers, list_name)

    def _add_row(self, list_name: InstalledRows, row: Installed) -> None:
        row_id = self.new_id()
        new_row = row.but(id=row_id, source=self.holding.id)
        self._set_rows(list_name, [*self._rows(list_name), new_row])
        self.records.append(Given(rows=list_name, name=row.name, row=row_id))

    def _replace_row(self, record: Given, new_row: Installed) -> None:
        """Gives a row the entry's numbers, and keeps what play has filled in. A row that has left stays away."""
        old_row = self._find_row(record.rows, record.row)
        if old_row:
            kept_fields = {name: value for name, value in old_row if name in FIELDS_FILLED_IN_PLAY}
            if isinstance(new_row, Energy):
                kept_fields["bonus"] = new_row.bonus + _rise_for_gaining_again(kept_fields["regained"])
            self._put_row(record.rows, new_row.but(**kept_fields))
        self.records.append(record.but(name=new_row.name))

    def _gain_pool(self, pool: Installed) -> None:
        """Adds a pool to the sheet, or raises its maximum if the character has it already."""
        old_pool = self._find_pool(pool.name)
        if old_pool is None:
            self._add_row("energies", pool)
            return
        # A pool that two holdings give belongs to neither, so it stays when one of them is removed.
        if old_pool.source != self.holding.id:
            old_pool = old_pool.but(source=None)
        self._set_times_regained(old_pool, old_pool.regained + 1)
        self.records.append(Given(rows="energies", name=pool.name))

    def _lose_pool(self, record: Given) -> None:
        """Undoes `_gain_pool`. A pool that only this holding brought is removed, and any other shrinks."""
        pool = self._find_row("energies", record.row) or self._find_pool(record.name)
        if not isinstance(pool, Energy):
            return
        if record.row and pool.source == self.holding.id:
            self._remove_row("energies", pool.id)
        else:
            self._set_times_regained(pool, max(0, pool.regained - 1))

    def _set_times_regained(self, pool: Energy, times: int) -> None:
        own_bonus = pool.bonus - _rise_for_gaining_again(pool.regained)
        self._put_row("energies", pool.but(bonus=own_bonus + _rise_for_gaining_again(times), regained=times))

    def _find_pool(self, name: Name) -> Energy | None:
        for pool in self.sheet.energies:
            if is_named(pool.name, name):
                return pool
        return None

    def _find_row(self, list_name: InstalledRows, row_id: str | None) -> Installed | None:
        if not row_id:
            return None
        for row in self._rows(list_name):
            if row.id == row_id:
                return row
        return None

    def _put_row(self, list_name: InstalledRows, new_row: Installed) -> None:
        """Puts a row in the place of the row with the same id."""
        rows = self._rows(list_name)
        for index, row in enumerate(rows):
            if row.id == new_row.id:
                rows[index] = new_row
        self._set_rows(list_name, rows)

    def _remove_row(self, list_name: InstalledRows, row_id: str | None) -> None:
        self._set_rows(list_name, [row for row in self._rows(list_name) if row.id != row_id])

    def _rows(self, list_name: InstalledRows) -> list[Installed]:
        return list(getattr(self.sheet, list_name))

    def _set_rows(self, list_name: InstalledRows, rows: list[Installed]) -> None:
        changes: dict[str, Any] = {list_name: tuple(rows)}
        self.sheet = self.sheet.but(**changes)
