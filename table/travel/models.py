from typing import ClassVar

from core.models import Record
from core.storage.kinds import Declared, Kind
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen
from rules.travel import state
from table.travel.queries import chart_in
from table.travel.tables import road_tables


def _chart_and_tables(snapshot: Snapshot) -> dict[str, Frozen]:
    chart = chart_in(snapshot)
    return {chart.id: chart, "road_tables": road_tables(snapshot, chart)} if chart.id else {}


class Chart(Record):
    """A campaign has one, but on a shelf of its own: it can be large, and most commands have no use for it."""

    objects: ClassVar[Declared] = Declared(
        Kind("chart", state.Chart, collection=lambda chart: "charts", images=lambda chart: [chart.image])
    )

    class Meta:
        proxy = True


class Caravan(Record):
    objects: ClassVar[Declared] = Declared(Kind("route", state.Caravan, path="route", lends=_chart_and_tables))

    class Meta:
        proxy = True
