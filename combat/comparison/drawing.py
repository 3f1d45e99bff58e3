"""This module lays a comparison's figures out as charts. Each length is a percentage of a chart's width or height."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from math import ceil

from rules.comparison.charts import Chart, ChartRow, Spread
from rules.comparison.duels import DuelRow, Estimate
from rules.core.text import Name

MOST_COLUMNS = 100
MOST_TICKS = 6
MOST_NAMES = 3
"""The largest group of archetypes is called "the others" if it has more than this many."""


@dataclass(frozen=True)
class Axis:
    """An axis runs over the whole numbers from `lowest` to `highest`, each of which has an equal width."""

    lowest: int
    highest: int

    @property
    def length(self) -> int:
        return self.highest - self.lowest + 1

    def place(self, value: float) -> str:
        """Returns where the middle of a value's column is."""
        return f"{100 * (value - self.lowest + 0.5) / self.length:.1f}"

    @property
    def ticks(self) -> list[tuple[int, str]]:
        """Returns a few round values with their places."""
        round_steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in round_steps if step * MOST_TICKS >= self.length)
        first = -(-self.lowest // step) * step
        return [(value, self.place(value)) for value in range(first, self.highest + 1, step)]

    def outline(self, spread: Spread) -> str:
        """Returns the SVG path of a spread's columns. On a long axis, one column holds several values."""
        values_in_column = ceil(self.length / MOST_COLUMNS)
        columns: dict[int, float] = defaultdict(float)
        for value, chance in spread.chances.items():
            columns[(value - self.lowest) // values_in_column] += chance
        width = 100 * values_in_column / self.length
        tallest = max(columns.values())
        shapes = []
        for column, chance in columns.items():
            height = max(2, round(100 * chance / tallest))
            shapes.append(f"M{(column + 0.06) * width:.2f} 100v-{height}h{0.88 * width:.2f}V100z")
        return "".join(shapes)


@dataclass(frozen=True)
class Strip:
    """A strip draws one spread. Its `side` is empty unless the saved and the changed rules differ."""

    side: str
    spread: Spread | None
    outline: str = ""
    mean_at: str = ""
    lowest: int = 0
    highest: int = 0


@dataclass(frozen=True)
class Band:
    """A band stands for all the archetypes that have the same figures."""

    names: list[Name]
    is_the_rest: bool
    strips: list[Strip]


@dataclass(frozen=True)
class Drawing:
    """This is a chart that is ready for its template."""

    chart: Chart
    bands: list[Band]
    ticks: list[tuple[int, str]]

    @property
    def is_changed(self) -> bool:
        return any(len(band.strips) > 1 for band in self.bands)


def _strip(side: str, spread: Spread | None, axis: Axis) -> Strip:
    if spread is None:
        return Strip(side, None)
    return Strip(side, spread, axis.outline(spread), axis.place(spread.mean), min(spread.chances), max(spread.chances))


def _strips(row: ChartRow, axis: Axis, has_changes: bool) -> list[Strip]:
    if not has_changes or row.saved == row.changed:
        return [_strip("", row.saved, axis)]
    return [_strip("saved", row.saved, axis), _strip("changed", row.changed, axis)]


def _alike(rows: list[ChartRow]) -> list[list[ChartRow]]:
    """Returns the rows in groups that have the same figures, with the highest average first."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.model_dump_json(include={"saved", "changed"})].append(row)

    def average(group: list[ChartRow]) -> float:
        spread = group[0].saved or group[0].changed
        return spread.mean if spread else float("-inf")

    return sorted(groups.values(), key=average, reverse=True)


def draw(chart: Chart, has_changes: bool, only: str | None) -> Drawing:
    """Lays a chart out for all the archetypes or for `only` one. The axis is the same either way."""
    values: set[int] = set()
    for row in chart.rows:
        for spread in (row.saved, row.changed):
            values.update(spread.chances if spread else ())
    axis = Axis(min(values, default=0), max(values, default=0))

    groups = _alike([row for row in chart.rows if only in (None, row.archetype)])
    largest_group = max(groups, key=len, default=None)
    bands = []
    for group in groups:
        is_the_rest = group is largest_group and len(group) > MOST_NAMES
        bands.append(Band([row.name for row in group], is_the_rest, _strips(group[0], axis, has_changes)))
    return Drawing(chart, bands, axis.ticks)


@dataclass(frozen=True)
class DuelBand:
    """This has a bar for each of an archetype's shares of wins, by side. The change is in percentage points."""

    name: Name
    bars: list[tuple[str, Estimate | None]]
    change: str = ""
    margin: str = ""
    is_clear: bool = False
    """The change is larger than its margin."""


def draw_duel(row: DuelRow, has_changes: bool) -> DuelBand:
    """Lays out one archetype's fights."""
    if not has_changes:
        return DuelBand(row.name, [("", row.saved)])
    bars = [("saved", row.saved), ("changed", row.changed)]
    if row.difference is None:
        return DuelBand(row.name, bars)
    low, high = row.difference.interval
    change = f"{100 * row.difference.share:+.1f}".replace("-", "−")
    return DuelBand(row.name, bars, change, margin=f"{100 * (high - low) / 2:.1f}", is_clear=low > 0 or high < 0)
