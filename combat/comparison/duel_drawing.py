"""This module lays a comparison's fights out as bars, with one band for the archetypes that have the same results."""

from collections import defaultdict
from dataclasses import dataclass

from rules.comparison.duels import DuelRow, Estimate
from rules.core.text import Name


@dataclass(frozen=True)
class DuelBand:
    """This stands for the archetypes with the same results. It has their shares of wins by side."""

    names: list[Name]
    bars: list[tuple[str, Estimate | None]]
    change: str = ""
    """This and its margin are in percentage points."""
    margin: str = ""
    is_clear: bool = False
    """The change is larger than its margin."""


def _duel_band(rows: list[DuelRow], has_changes: bool) -> DuelBand:
    names = [row.name for row in rows]
    row = rows[0]
    if not has_changes:
        return DuelBand(names, [("", row.saved)])
    bars = [("saved", row.saved), ("changed", row.changed)]
    if row.difference is None:
        return DuelBand(names, bars)
    change = row.difference.share
    margin = max(abs(end - change) for end in row.difference.interval)
    signed_change = f"{100 * change:+.1f}".replace("-", "−")
    return DuelBand(names, bars, signed_change, f"{100 * margin:.1f}", is_clear=abs(change) > margin)


def draw_duels(rows: tuple[DuelRow, ...], has_changes: bool) -> list[DuelBand]:
    """Lays the fights out in the library's order."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.saved, row.changed, row.difference].append(row)
    return [_duel_band(group, has_changes) for group in groups.values()]
