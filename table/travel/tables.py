"""Reads the tables of random encounters that the legs name.

A leg may name a page of the journal for the day and one for the night. The first rollable table on that page is used.
A row of it may link by title to a scene or an encounter, which the GM can then open.
"""

from collections.abc import Iterable, Mapping

from campaigns.journal import markup, reading
from campaigns.models import Page
from core.markup import links
from core.storage.snapshot import Snapshot
from rules.characters import GM
from rules.travel.state import Chart, RoadRow, RoadTable, RoadTables
from table.stage.tables import rollable_tables


def _named_page_ids(chart: Chart) -> set[str]:
    page_ids = set()
    for leg in chart.legs:
        if leg.by_day:
            page_ids.add(leg.by_day)
        if leg.by_night:
            page_ids.add(leg.by_night)
    return page_ids


def _link_targets(snapshot: Snapshot) -> dict[str, str]:
    """Returns the ids of the scenes and of the encounters in preparation, by their folded titles.

    If a scene and an encounter have the same title, the scene is taken.
    """
    ids_by_title = {}
    for encounter in snapshot.collection("encounters"):
        if encounter.phase == "preparation":
            ids_by_title[links.fold_title(encounter.name)] = encounter.id
    for scene in snapshot.collection("scenes"):
        ids_by_title[links.fold_title(scene.title)] = scene.id
    return ids_by_title


def _first_target(linked_titles: Iterable[str], ids_by_title: Mapping[str, str]) -> str | None:
    """Returns the id for the first of these titles that names a scene or an encounter."""
    for title in linked_titles:
        folded_title = links.fold_title(title)
        if folded_title in ids_by_title:
            return ids_by_title[folded_title]
    return None


def _first_table_on(page: Page, ids_by_title: Mapping[str, str]) -> RoadTable | None:
    tables = rollable_tables(markup.parse(page.body))
    table = next(tables, None)
    if table is None:
        return None
    rows = []
    for row in table.rows:
        leads_to = _first_target(row.links, ids_by_title)
        rows.append(RoadRow(ranges=row.ranges, text=row.text, leads_to=leads_to))
    return RoadTable(name=table.name or page.title, dice=table.dice, rows=tuple(rows))


def road_tables(snapshot: Snapshot, chart: Chart) -> RoadTables:
    """Returns the table of each page that a leg names. A page that is gone, or has no table, is left out."""
    page_ids = _named_page_ids(chart)
    if not page_ids:
        return RoadTables()

    ids_by_title = _link_targets(snapshot)
    tables_by_page = {}
    for page in reading.visible_pages(snapshot.campaign, GM).filter(id__in=page_ids):
        table = _first_table_on(page, ids_by_title)
        if table:
            tables_by_page[page.id] = table
    return RoadTables(by_page=tables_by_page)
