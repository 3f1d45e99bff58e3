"""Putting an entry's tiers on a sheet. These functions only return a sheet, so an offer can show what they would do."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, get_args

from rules.core.text import Language, Name, Text, is_named, say
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Energy, Given, Holding, Installed, InstalledRows
from rules.games.infinity.shop import given
from rules.games.infinity.shop.state import InfinityEntry, Tier

REGAINED = (5, 3, 1, 1)
"""What a pool's maximum rises by each time that it is gained again."""
SUMMED = ("adjust", "modifiers", "successes", "resists")
FILLED_IN_PLAY = ("id", "source", "fired", "used", "worn", "spent", "waited", "regained", "energy")
"""A row keeps these fields when a later rank or an edit of its entry replaces it."""

NewId = Callable[[], str]


def added(one: Grants, other: Grants) -> Grants:
    """Within one tree, numbers add up and all else is as the later tier has it."""
    changes: dict[str, Any] = {}
    for name, later in other:
        earlier = getattr(one, name)
        if name in SUMMED:
            sums = Counter(earlier)
            sums.update(later)
            changes[name] = dict(sums)
        elif type(later) is int:
            changes[name] = earlier + later
        elif isinstance(later, dict):
            changes[name] = earlier | later
        elif isinstance(later, tuple):
            changes[name] = tuple(dict.fromkeys(earlier + later))
        else:
            changes[name] = later or earlier
    return one.but(**changes)


def total_grants(tiers: Sequence[Tier]) -> Grants:
    grants = Grants()
    for tier in tiers:
        grants = added(grants, tier.grants)
    return grants


def _joined(texts: Sequence[str | Text], language: Language) -> str | Text:
    parts = [text for text in texts if text]
    if len(parts) == 1:
        return parts[0]
    return "\n\n".join(say(part, language) for part in parts)


def _heading(ware: InfinityEntry, level: int) -> dict[str, Any]:
    """Returns the fields of a holding that say what it is, with this many of an entry's tiers."""
    return {
        "name": ware.name,
        "kind": ware.kind,
        "level": level,
        "rank": ware.tiers[level - 1].rank,
        "consumable": ware.consumable,
        "slot": ware.slot,
    }


class _Fitter:
    """Changes the rows that come with one holding, and notes what it has given."""

    def __init__(self, sheet: InfinitySheet, holding: Holding, ware: InfinityEntry, new_id: NewId) -> None:
        self.sheet = sheet
        self.holding = holding
        self.ware = ware
        self.new_id = new_id
        self.given: list[Given] = []

    def given_before(self, rows: InstalledRows) -> list[Given]:
        return given.located(self.sheet, self.holding, self.ware.tiers[: self.holding.level], rows)

    def _find(self, rows: InstalledRows, key: str | None) -> Any:
        return next((row for row in getattr(self.sheet, rows) if key and row.id == key), None)

    def _set(self, rows: InstalledRows, listed: list[Installed]) -> None:
        changes: dict[str, Any] = {rows: tuple(listed)}
        self.sheet = self.sheet.but(**changes)

    def _put(self, rows: InstalledRows, new: Installed) -> None:
        self._set(rows, [new if row.id == new.id else row for row in getattr(self.sheet, rows)])

    def _remove(self, rows: InstalledRows, key: str | None) -> None:
        self._set(rows, [row for row in getattr(self.sheet, rows) if row.id != key])

    def add(self, rows: InstalledRows, row: Installed) -> None:
        key = self.new_id()
        self._set(rows, [*getattr(self.sheet, rows), row.but(id=key, source=self.holding.id)])
        self.given.append(Given(rows=rows, name=row.name, row=key))

    def replace(self, gift: Given, row: Installed) -> None:
        """Gives a row the entry's numbers. A row that has left the sheet stays away."""
        if old := self._find(gift.rows, gift.row):
            kept = {name: value for name, value in old if name in FILLED_IN_PLAY}
            if isinstance(row, Energy):
                kept["bonus"] = row.bonus + sum(REGAINED[: old.regained])
            self._put(gift.rows, row.but(**kept))
        self.given.append(gift.but(name=row.name))

    def _pool_named(self, name: Name) -> Energy | None:
        return next((pool for pool in self.sheet.energies if is_named(pool.name, name)), None)

    def _set_regained(self, pool: Energy, times: int) -> None:
        bonus = pool.bonus - sum(REGAINED[: pool.regained]) + sum(REGAINED[:times])
        self._put("energies", pool.but(bonus=bonus, regained=times))

    def gain_pool(self, pool: Installed) -> None:
        old = self._pool_named(pool.name)
        if old is None:
            self.add("energies", pool)
            return
        # What two holdings give goes with neither.
        keeper = old.source if old.source == self.holding.id else None
        self._set_regained(old.but(source=keeper), old.regained + 1)
        self.given.append(Given(rows="energies", name=pool.name))

    def _lose_pool(self, gift: Given) -> None:
        pool = self._find("energies", gift.row) or self._pool_named(gift.name)
        if pool is None:
            return
        if gift.row and pool.source == self.holding.id:
            self._remove("energies", pool.id)
        else:
            self._set_regained(pool, max(0, pool.regained - 1))

    def refit_pools(self, tiers: Sequence[Tier]) -> None:
        pools = given.rows_of(tiers, "energies")
        partners, lost = given.by_name_then_order(self.given_before("energies"), pools)
        for place, gift in enumerate(partners):
            # Only the holding that brought a pool can rename it. Any other now gains a different one.
            if gift and not gift.row and not is_named(gift.name, pools[place].name):
                lost.append(gift)
                partners[place] = None
        for gift in lost:
            self._lose_pool(gift)
        for gift, pool in zip(partners, pools, strict=True):
            if gift:
                self.replace(gift, pool)
            else:
                self.gain_pool(pool)

    def refit_rows(self, rows: InstalledRows, tiers: Sequence[Tier]) -> None:
        arriving = given.rows_of(tiers, rows)
        partners, lost = given.by_name_then_order(self.given_before(rows), arriving)
        for dropped in lost:
            self._remove(rows, dropped.row)
        for gift, row in zip(partners, arriving, strict=True):
            if gift:
                self.replace(gift, row)
            else:
                self.add(rows, row)

    def finish(self, **changes: Any) -> InfinitySheet:
        """Returns the sheet with the holding on it, as one of the entry's present edition."""
        holding = self.holding.but(**changes)
        holding = holding.but(entry=self.ware.id, edition=self.ware.edition, declined=None, given=tuple(self.given))
        holdings = {row.id: row for row in self.sheet.holdings} | {holding.id: holding}
        return self.sheet.but(holdings=tuple(holdings.values()))


def with_next_tier(
    sheet: InfinitySheet, ware: InfinityEntry, old: Holding | None, language: Language, new_id: NewId
) -> InfinitySheet:
    """Returns the sheet after a purchase. The ranks that were owned before stay as they are."""
    holding = old or Holding(id=new_id(), name=ware.name, text=ware.text, given=())
    level = old.level + 1 if old else 1
    tier = ware.tiers[level - 1]
    fitter = _Fitter(sheet, holding, ware, new_id)
    for rows in given.REPLACEABLE:
        arriving: Sequence[Installed] = getattr(tier, rows)
        partners, untouched = given.by_name(fitter.given_before(rows), arriving)
        fitter.given += untouched
        for gift, row in zip(partners, arriving, strict=True):
            if gift and gift.row:
                fitter.replace(gift, row)
            else:
                fitter.add(rows, row)
    fitter.given += fitter.given_before("energies")
    for pool in tier.energies:
        fitter.gain_pool(pool)
    grants = {name: getattr(holding, name) for name in Grants.model_fields}
    return fitter.finish(
        text=_joined([holding.text, tier.text], language),
        **_heading(ware, level),
        **dict(added(Grants().but(**grants), tier.grants)),
    )


def with_edition(
    sheet: InfinitySheet, ware: InfinityEntry, old: Holding, language: Language, new_id: NewId
) -> InfinitySheet:
    """Returns the sheet with the owned tiers as the entry now has them. What is spent or given away stays so."""
    tiers = ware.tiers[: old.level]
    fitter = _Fitter(sheet, old, ware, new_id)
    for rows in given.REPLACEABLE:
        fitter.refit_rows(rows, tiers)
    fitter.refit_pools(tiers)
    texts = [ware.text, *(tier.text for tier in tiers)]
    # A text that was bought in another language has not changed.
    is_unchanged = any(old.text == _joined(texts, other) for other in get_args(Language))
    return fitter.finish(
        text=old.text if is_unchanged else _joined(texts, language),
        **_heading(ware, len(tiers)),
        **dict(total_grants(tiers)),
    )


def if_updated(sheet: InfinitySheet, ware: InfinityEntry, old: Holding) -> InfinitySheet:
    """Returns the sheet as taking the entry's edit would leave it, without the holding's own bookkeeping changed."""
    if old.edition == ware.edition:
        return sheet
    numbers = count()
    updated = with_edition(sheet, ware, old, "en", lambda: f"new-{next(numbers)}")
    bookkeeping = {name: getattr(old, name) for name in ("entry", "edition", "declined", "given")}
    return updated.but(holdings=tuple(row.but(**bookkeeping) if row.id == old.id else row for row in updated.holdings))


def is_behind(sheet: InfinitySheet, ware: InfinityEntry, old: Holding) -> bool:
    """Returns whether the entry has been edited in something that this holding has. A new price is no such thing."""
    return if_updated(sheet, ware, old) != sheet


def gear_elsewhere(sheet: InfinitySheet, ware: InfinityEntry, old: Holding) -> Name | None:
    """Returns the name of something that the next tier improves, and that has left the sheet."""
    for rows in given.PORTABLE:
        before = given.located(sheet, old, ware.tiers[: old.level], rows)
        partners, _ = given.by_name(before, getattr(ware.tiers[old.level], rows))
        for gift in partners:
            if gift and not gift.row:
                return gift.name
    return None
