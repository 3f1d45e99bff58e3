"""The rollable tables that the legs name, with the scene or encounter that each row links to."""

from collections.abc import Mapping

from campaigns.journal import markup, reading
from campaigns.models import Page
from core.markup import links
from core.storage.snapshot import Snapshot
from rules.characters import GM
from rules.travel.state import Chart, RoadRow, RoadTable, RoadTables
from table.stage.tables import rollable_tables


def _table_on(page: Page, openable: Mapping[str, str]) -> RoadTable | None:
    table = next(rollable_tables(markup.parse(page.body)), None)
    if table is None:
        return None
    rows = []
    for row in table.rows:
        leads_to = next((openable[title] for title in map(links.fold_title, row.links) if title in openable), None)
        rows.append(RoadRow(ranges=row.ranges, text=row.text, leads_to=leads_to))
    return RoadTable(name=table.name or page.title, dice=table.dice, rows=tuple(rows))


def road_tables(snapshot: Snapshot, chart: Chart) -> RoadTables:
    keys = {page for leg in chart.legs for page in (leg.by_day, leg.by_night) if page}
    if not keys:
        return RoadTables()
    prepared = (each for each in snapshot.collection("encounters") if each.phase == "preparation")
    openable = {links.fold_title(each.name): each.id for each in prepared}
    openable |= {links.fold_title(each.title): each.id for each in snapshot.collection("scenes")}
    pages = reading.visible_pages(snapshot.campaign, GM).filter(id__in=keys)
    return RoadTables(by_page={page.id: table for page in pages if (table := _table_on(page, openable))})
