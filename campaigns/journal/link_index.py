"""Keeps the index of what each page is called and what it links to, so that opening one page reads no other.

The index follows from the pages and their versions, and is in no file. Whoever stores a page must call `update` or
`add`. A migration calls `add` too, with its own models.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from campaigns.models import Page, PageLink, PageName, PageVersion
from core.markup import front_matter, links, note_links
from core.storage import write_priority

PAGES_AT_A_TIME = 20


def name_by_id(page_id: str) -> str:
    """Returns the name that leads to a page even if another has its title."""
    return f"page:{page_id}"


def _row_fields(page: Page, secret: Iterable[str], public: Iterable[str]) -> list[dict[str, object]]:
    """Returns the fields of one row for each title. A title that is both secret and public is public."""
    is_public = {links.fold_title(title): False for title in secret}
    is_public |= {links.fold_title(title): True for title in public}
    owner = {"campaign_id": page.campaign_id, "page_id": page.id}
    return [
        owner | {"key": note_links.key_of(title), "title": title, "public": is_public[title]} for title in is_public
    ]


def add(
    pages: Sequence[Page],
    name_model: type[PageName] = PageName,
    link_model: type[PageLink] = PageLink,
    version_model: type[PageVersion] = PageVersion,
) -> None:
    """Adds a few stored pages to the index."""
    # A backup is migrated in a database of its own.
    database = pages[0]._state.db if pages else None
    former_titles: dict[tuple[str, bool], list[str]] = defaultdict(list)
    versions = version_model.objects.using(database).filter(page__in=[page.id for page in pages])
    for page_id, public, title in versions.values_list("page", "public", "title").distinct():
        former_titles[page_id, public].append(title)

    name_rows = []
    link_rows = []
    for page in pages:
        # An alias may say who someone really is, so only the GM's links follow it.
        secret_names = [*former_titles[page.id, False], *front_matter.aliases_of(page.body)]
        public_names = [*former_titles[page.id, True], page.title, name_by_id(page.id)]
        for fields in _row_fields(page, secret_names, public_names):
            name_rows.append(name_model(**fields))
        for fields in _row_fields(page, links.linked_titles(page.body), links.linked_titles(page.public_body)):
            link_rows.append(link_model(**fields))
    name_model.objects.using(database).bulk_create(name_rows)
    link_model.objects.using(database).bulk_create(link_rows)


def add_all(pages: QuerySet[Page]) -> None:
    """Adds any number of stored pages to the index, and lets other campaigns' commands go in between."""
    page_ids = list(pages.values_list("id", flat=True))
    for start in range(0, len(page_ids), PAGES_AT_A_TIME):
        batch = list(Page.objects.filter(id__in=page_ids[start : start + PAGES_AT_A_TIME]))
        write_priority.give_way()
        add(batch)


@transaction.atomic
def update(page: Page) -> None:
    """Brings the index up to date with one page and its versions."""
    PageName.objects.filter(page=page).delete()
    PageLink.objects.filter(page=page).delete()
    add([page])
