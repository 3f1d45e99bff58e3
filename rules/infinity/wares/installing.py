"""Putting an entry's tiers on a sheet."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rules.base import LONGEST_PROSE
from rules.commands.characters import rewrite_sheet
from rules.infinity.effects import Grants
from rules.infinity.sheet import Energy, Holding, InfinitySheet, Installed
from rules.infinity.state import InfinityPlay
from rules.infinity.wares import owning
from rules.infinity.wares.state import InfinityWare, Tier
from rules.text import Language, Text, is_named, say

REGAINED = (5, 3, 1, 1)
"""What a pool's maximum rises by each time that it is gained again."""
SUMMED = ("adjust", "modifiers", "successes", "resists")


def _added(one: Grants, other: Grants) -> Grants:
    """Within one tree, numbers add up and all else is as the later tier has it."""
    changes: dict[str, Any] = {}
    for name, later in other:
        earlier = getattr(one, name)
        if name in SUMMED:
            sums = Counter(earlier)
            sums.update(later)
            changes[name] = {key: max(-99, min(999, value)) for key, value in sums.items()}
        elif type(later) is int:
            changes[name] = min(999, earlier + later)
        elif isinstance(later, dict):
            changes[name] = earlier | later
        elif isinstance(later, tuple):
            changes[name] = tuple(dict.fromkeys(earlier + later))
        else:
            changes[name] = later or earlier
    return one.but(**changes)


def _text(ware: InfinityWare, tiers: Sequence[Tier], language: Language) -> str | Text:
    parts = [each for each in (ware.text, *(tier.text for tier in tiers)) if each]
    return parts[0] if len(parts) == 1 else "\n\n".join(say(each, language) for each in parts)[:LONGEST_PROSE]


def holding_for(ware: InfinityWare, level: int, key: str, language: Language) -> Holding:
    tiers, grants = ware.tiers[:level], Grants()
    for tier in tiers:
        grants = _added(grants, tier.grants)
    return Holding(
        id=key,
        name=ware.name,
        kind=ware.kind,
        text=_text(ware, tiers, language),
        level=level,
        rank=tiers[-1].rank,
        consumable=ware.consumable,
        slot=ware.slot,
        entry=ware.id,
        edition=ware.edition,
        **dict(grants),
    )


def _replacing(rows: Sequence[Any], arriving: Sequence[Installed], source: str) -> tuple[Any, ...]:
    """A row takes the place, and keeps the id, of the one with its name that the same holding gave before."""
    found = list(rows)
    for row in arriving:
        old = next((each for each in found if each.source == source and is_named(each.name, row.name)), None)
        if old:
            found[found.index(old)] = row.but(id=old.id, source=source)
        else:
            found.append(row.but(id=None, source=source))
    return tuple(found)


def _gaining(pools: Sequence[Energy], arriving: Sequence[Energy], source: str, again: bool) -> tuple[Energy, ...]:
    found = list(pools)
    for pool in arriving:
        old = next((each for each in found if is_named(each.name, pool.name)), None)
        if old is None:
            found.append(pool.but(id=None, source=source))
        elif again:
            gain = REGAINED[old.regained] if old.regained < len(REGAINED) else 0
            # What two holdings give goes with neither.
            keeper = source if old.source == source else None
            found[found.index(old)] = old.but(bonus=old.bonus + gain, regained=old.regained + bool(gain), source=keeper)
    return tuple(found)


def _with_tier(sheet: InfinitySheet, tier: Tier, source: str, is_new: bool) -> InfinitySheet:
    return sheet.but(
        powers=_replacing(sheet.powers, tier.powers, source),
        weapons=_replacing(sheet.weapons, tier.weapons, source),
        armour=_replacing(sheet.armour, tier.armour, source),
        energies=_gaining(sheet.energies, tier.energies, source, again=is_new),
    )


def _save(play: InfinityPlay, character: str, sheet: InfinitySheet, old: Holding | None, new: Holding) -> None:
    if old:
        new = new.but(worn=old.worn, count=old.count)
    holdings = [new if each.id == new.id else each for each in sheet.holdings] if old else [*sheet.holdings, new]
    rewrite_sheet(
        play, character, {"holdings": holdings, **{name: list(getattr(sheet, name)) for name in owning.INSTALLED}}
    )


def install(play: InfinityPlay, character: str, ware: InfinityWare, old: Holding | None) -> None:
    """The next tier. If the entry has been edited since, the earlier ones come as they are now."""
    if old and old.edition != ware.edition:
        refresh(play, character, ware, old)
    level, key = (old.level + 1, str(old.id)) if old else (1, play.dice.new_id())
    sheet = _with_tier(play[character].sheet, ware.tiers[level - 1], key, is_new=True)
    _save(play, character, sheet, old, holding_for(ware, level, key, play.by.language))


def refresh(play: InfinityPlay, character: str, ware: InfinityWare, old: Holding) -> None:
    """The tiers that are owned, as the entry now has them. A pool stays as it is, and so does gear given away."""
    before, level, key = play[character].sheet, min(old.level, len(ware.tiers)), str(old.id)
    sheet = owning.without_rows_of(before, [key], ("powers", "weapons", "armour"))
    for tier in ware.tiers[:level]:
        sheet = _with_tier(sheet, tier, key, is_new=False)
    spent = [each.name for each in before.powers if each.source == key and each.used]
    sheet = sheet.but(
        powers=tuple(
            each.but(used=True) if each.source == key and each.name in spent else each for each in sheet.powers
        )
    )
    if ware.restocks and not any(row.source == key for row in (*before.weapons, *before.armour)):
        sheet = sheet.but(weapons=before.weapons, armour=before.armour)
    _save(play, character, sheet, old, holding_for(ware, level, key, play.by.language))
