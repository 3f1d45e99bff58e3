"""Declares how the chart and the caravan are stored."""

from typing import ClassVar

from core.models import Record
from core.storage.kinds import Kind, KindManager
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen
from rules.travel import state
from table.travel.queries import chart_in
from table.travel.tables import road_tables


def _chart_and_tables(snapshot: Snapshot) -> dict[str, Frozen]:
    """Returns what the route's commands need besides the caravan: the chart, and its tables of random encounters."""
    chart = chart_in(snapshot)
    if not chart.id:
        # The GM has not begun a chart yet.
        return {}
    return {chart.id: chart, "road_tables": road_tables(snapshot, chart)}


class Chart(Record):
    """Stores the map of places and legs.

    A campaign has just one, but it is kept in a collection of its own and is not read with the other single states.
    It can be large, and most commands have no use for it.
    """

    objects: ClassVar[KindManager] = KindManager(
        Kind("chart", state.Chart, collection=lambda chart: "charts", images=lambda chart: [chart.image])
    )

    class Meta:
        proxy = True


class Caravan(Record):
    """Stores where the party is on the chart, and what it travels in. The route's commands are addressed to it."""

    objects: ClassVar[KindManager] = KindManager(
        Kind("route", state.Caravan, path="route", extra_states=_chart_and_tables)
    )

    class Meta:
        proxy = True
