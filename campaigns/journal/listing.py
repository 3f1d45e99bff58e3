"""Chooses what the journal's list shows: one part of the pages that fit the filters, and the filters on offer."""

from collections import Counter
from typing import NamedTuple

from django.core.paginator import Page as Part
from django.core.paginator import Paginator
from pydantic import Field

from campaigns.journal import reading
from campaigns.journal.schemas import PageSummary
from core.seats import Seat
from rules.core.base import Lenient

PAGES_AT_A_TIME = 50


class Filters(Lenient):
    """These are the choices in the list's address."""

    archive: str | None = Field(None, description="With any value, this asks for the archived pages.")
    folder: str = ""
    kind: str | None = None
    tag: str | None = None
    part: str = "1"


class Folder(NamedTuple):
    """This is a folder that the list leads to."""

    name: str
    path: str
    pages: int = 0


class PageList(NamedTuple):
    """This is all that the list shows. The kinds and the tags are those in the chosen folder, whichever is chosen."""

    pages: "Part[PageSummary]"
    trail: list[Folder]
    """These are the chosen folder and those above it, from the top."""
    folders: list[Folder]
    kinds: set[str]
    tags: list[str]


def _trail(path: str) -> list[Folder]:
    names = path.split("/") if path else []
    return [Folder(name, "/".join(names[: depth + 1])) for depth, name in enumerate(names)]


def _folders_within(prefix: str, pages: list[PageSummary]) -> list[Folder]:
    """Returns the folders that lie directly under a path, each with the number of pages at any depth in it."""
    counts = Counter(f"{page.folder}/".removeprefix(prefix).partition("/")[0] for page in pages)
    return [Folder(name, prefix + name, counts[name]) for name in sorted(counts, key=str.casefold) if name]


def page_list(seat: Seat, filters: Filters) -> PageList:
    """Returns the list. A folder has its own pages first, by title, and the whole journal has the latest first."""
    visible = reading.visible_pages(seat.campaign, seat.viewer, archived=filters.archive is not None)
    # The id breaks ties, so that no page falls between two parts.
    visible = visible.order_by(*visible.query.order_by, "id")
    pages = reading.page_summaries(visible, seat.viewer)

    prefix = f"{filters.folder}/" if filters.folder else ""
    if prefix:
        pages = [page for page in pages if f"{page.folder}/".startswith(prefix)]
        pages.sort(key=lambda page: (page.folder.casefold(), page.title.casefold(), page.id))
    kinds = {page.kind for page in pages}
    tags = sorted({tag for page in pages for tag in page.tags})

    if filters.kind is not None:
        pages = [page for page in pages if page.kind == filters.kind]
    if filters.tag is not None:
        pages = [page for page in pages if filters.tag in page.tags]
    part = Paginator(pages, PAGES_AT_A_TIME).get_page(filters.part)
    return PageList(part, _trail(filters.folder), _folders_within(prefix, pages), kinds, tags)
