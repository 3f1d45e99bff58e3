"""Which rows of a sheet came with a holding, and which rows of an entry they stand for."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from rules.core.text import Name, is_named
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Given, Holding, Installed, InstalledRows
from rules.games.infinity.shop.state import Tier

PORTABLE: tuple[InstalledRows, ...] = ("weapons", "armour")
REPLACEABLE: tuple[InstalledRows, ...] = (*PORTABLE, "powers")
"""In these lists, a later rank's row takes the place of an earlier rank's row with the same name."""


class Named(Protocol):
    @property
    def name(self) -> Name: ...


Old = TypeVar("Old", bound=Named)


def by_name(olds: Sequence[Old], news: Sequence[Named]) -> tuple[list[Old | None], list[Old]]:
    """Returns the old thing with the name of each new one, or None, and then the old things that are left over."""
    free = list(olds)
    partners: list[Old | None] = []
    for new in news:
        place = next((place for place, old in enumerate(free) if is_named(old.name, new.name)), None)
        partners.append(None if place is None else free.pop(place))
    return partners, free


def by_name_then_order(olds: Sequence[Old], news: Sequence[Named]) -> tuple[list[Old | None], list[Old]]:
    """Does as `by_name`, and then takes an old thing and a new one that are both left over to be one, renamed."""
    partners, free = by_name(olds, news)
    for place, partner in enumerate(partners):
        if partner is None and free:
            partners[place] = free.pop(0)
    return partners, free


def rows_of(tiers: Sequence[Tier], rows: InstalledRows) -> list[Installed]:
    """Returns the rows that someone has after buying these tiers in order. A pool is listed each time it is gained."""
    found: list[Installed] = []
    for tier in tiers:
        arriving: Sequence[Installed] = getattr(tier, rows)
        partners, _ = by_name(found if rows in REPLACEABLE else [], arriving)
        for old, new in zip(partners, arriving, strict=True):
            if old is None:
                found.append(new)
            else:
                found[found.index(old)] = new
    return found


def _guessed(sheet: InfinitySheet, holding: Holding, tiers: Sequence[Tier], rows: InstalledRows) -> list[Given]:
    """Works out what a holding gave, for one that was bought before that was remembered."""
    own = [row for row in getattr(sheet, rows) if row.source == holding.id]
    given = [Given(rows=rows, name=row.name, row=row.id) for row in own]
    expected = rows_of(tiers, rows)
    partners, _ = by_name_then_order(own, expected)
    for partner, row in zip(partners, expected, strict=True):
        was_given_away = rows in PORTABLE
        was_gained_again = rows == "energies" and any(is_named(pool.name, row.name) for pool in sheet.energies)
        if partner is None and (was_given_away or was_gained_again):
            given.append(Given(rows=rows, name=row.name))
    return given


def located(sheet: InfinitySheet, holding: Holding, tiers: Sequence[Tier], rows: InstalledRows) -> list[Given]:
    """Returns what a holding gave to one list, each with the id that its row has now. `tiers` are those owned."""
    if holding.given is None:
        return _guessed(sheet, holding, tiers, rows)
    given = [gift for gift in holding.given if gift.rows == rows]
    on_sheet: Sequence[Installed] = getattr(sheet, rows)
    ids = {row.id for row in on_sheet}
    claimed = {gift.row for gift in given}
    # What comes back from the stash has a new id, but still names its holding.
    returned = [row for row in on_sheet if row.source == holding.id and row.id not in claimed]
    for place, gift in enumerate(given):
        if gift.row not in ids:
            [row], returned = by_name(returned, [gift])
            given[place] = gift.but(row=row.id if row else None)
    return given
