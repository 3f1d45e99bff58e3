"""This module lays a comparison's figures out as charts. Each length is a percentage of a chart's width or height."""

from collections import defaultdict
from dataclasses import dataclass
from math import ceil, gcd

from rules.comparison.charts import Chart, ChartRow, Spread
from rules.core.text import Name

MOST_COLUMNS = 100
MOST_TICKS = 6
MOST_NAMES = 3
"""The largest group of archetypes is called "the others" if it has more than this many."""


def _round_gap(length: int) -> int:
    """Returns the smallest of 1, 2, 5, 10, 20 and so on that leaves an axis of this length with few enough ticks."""
    power = 1
    while True:
        for digit in (1, 2, 5):
            if digit * power * MOST_TICKS >= length:
                return digit * power
        power *= 10


@dataclass(frozen=True)
class Axis:
    """An axis runs from `lowest` to `highest`. The values on it are whole numbers of `step` apart."""

    lowest: int
    highest: int
    step: int

    @property
    def length(self) -> int:
        return self.highest - self.lowest + self.step

    def place(self, value: float) -> str:
        """Returns where the middle of a value's column is."""
        return f"{100 * (value - self.lowest + self.step / 2) / self.length:.1f}"

    @property
    def ticks(self) -> list[tuple[int, str]]:
        """Returns a few round values with their places."""
        gap = _round_gap(self.length)
        first = ceil(self.lowest / gap) * gap
        return [(value, self.place(value)) for value in range(first, self.highest + 1, gap)]

    def outline(self, spread: Spread) -> str:
        """Returns the SVG path of a spread's columns. On a long axis, one column holds several values."""
        values_in_column = self.step * ceil(self.length / self.step / MOST_COLUMNS)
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


def _group_alike_rows(rows: list[ChartRow]) -> list[list[ChartRow]]:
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
    lowest = min(values, default=0)
    step = gcd(*(value - lowest for value in values)) or 1
    axis = Axis(lowest, max(values, default=0), step)

    groups = _group_alike_rows([row for row in chart.rows if only in (None, row.archetype)])
    largest_group = max(groups, key=len, default=None)
    bands = []
    for group in groups:
        is_the_rest = group is largest_group and len(group) > MOST_NAMES
        bands.append(Band([row.name for row in group], is_the_rest, _strips(group[0], axis, has_changes)))
    return Drawing(chart, bands, axis.ticks)
