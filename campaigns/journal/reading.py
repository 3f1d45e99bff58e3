"""The journal as one viewer may read it."""

from datetime import datetime
from functools import partial

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString
from pydantic import Field

from accounts.keys import digest
from campaigns.journal import markup, passages
from campaigns.models import Campaign, Page, PageVersion
from campaigns.snapshot import Snapshot
from rules.base import View
from rules.characters import Character, Viewer
from rules.errors import MissingError


class PageSummary(View):
    id: str
    title: str
    kind: str
    tags: tuple[str, ...]
    visibility: str
    archived: bool
    changed: datetime


class PageView(PageSummary):
    body: str = Field(description="Markdown. The GM's passages are in it for the GM alone.")
    version: str = Field(description="Send it back with an edit, and a clash gives 409.")
    editable: bool
    backlinks: tuple[PageSummary, ...]


class VersionView(View):
    id: str
    title: str
    body: str
    author: str
    at: datetime


def visible(campaign: Campaign, viewer: Viewer, archived: bool = False) -> QuerySet[Page]:
    pages = Page.objects.filter(campaign=campaign, archived=archived)
    if viewer.gm:
        return pages.order_by("-changed")
    pages = pages.filter(author=viewer.id or "") if archived else pages
    return pages.filter(visibility="table").order_by("-public_changed")


def find(campaign: Campaign, page_id: str, viewer: Viewer) -> Page:
    page = (visible(campaign, viewer) | visible(campaign, viewer, archived=True)).filter(id=page_id).first()
    if page is None:
        raise MissingError
    return page


def body_field(viewer: Viewer) -> str:
    return "body" if viewer.gm else "public_body"


def body_for(page: Page, viewer: Viewer) -> str:
    return page.body if viewer.gm else page.public_body


def version_for(page: Page, viewer: Viewer) -> str:
    """A digest and not a count, which would tell a player when a secret was edited."""
    return digest(f"{page.title}\n{body_for(page, viewer)}")[:12]


def may_edit(page: Page, viewer: Viewer) -> bool:
    return viewer.gm or (viewer.plays and page.author_id == viewer.id)


def summary(page: Page, viewer: Viewer) -> PageSummary:
    return PageSummary(
        id=page.id,
        title=page.title,
        kind=page.kind,
        tags=tuple(page.tags.splitlines()),
        visibility=page.visibility,
        archived=page.archived,
        changed=page.changed if viewer.gm else page.public_changed,
    )


def summaries(pages: QuerySet[Page], viewer: Viewer, most: int | None = None) -> list[PageSummary]:
    return [summary(page, viewer) for page in pages.defer("body", "public_body")[:most]]


def versions_for(viewer: Viewer) -> QuerySet[PageVersion]:
    return PageVersion.objects.all() if viewer.gm else PageVersion.objects.filter(public=True)


def backlinks(campaign: Campaign, viewer: Viewer, *titles: str) -> list[PageSummary]:
    wanted = set(map(markup.folded, titles))
    linking = visible(campaign, viewer).filter(**{f"{body_field(viewer)}__contains": "[["})
    return [summary(page, viewer) for page in linking if wanted & markup.linked_titles(body_for(page, viewer))]


def page_view(campaign: Campaign, page: Page, viewer: Viewer) -> PageView:
    titles = versions_for(viewer).filter(page=page).values_list("title", flat=True)
    return PageView(
        **dict(summary(page, viewer)),
        body=body_for(page, viewer),
        version=version_for(page, viewer),
        editable=may_edit(page, viewer),
        backlinks=tuple(each for each in backlinks(campaign, viewer, *titles) if each.id != page.id),
    )


def history(page: Page, viewer: Viewer) -> list[VersionView]:
    """Newest first. A player gets only those that changed what the table could read."""
    return [
        VersionView(
            id=each.id,
            title=each.title,
            body=each.body if viewer.gm else passages.public(each.body),
            author=each.author_name,
            at=each.at,
        )
        for each in versions_for(viewer).filter(page=page).order_by("-at")
    ]


def _characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    return [each for shelf in ("npcs", "party") for each in snapshot.shelf(shelf) if viewer.knows(each)]


def _links(snapshot: Snapshot, viewer: Viewer) -> dict[str, str]:
    """Later entries win: a page's present title over a character's name, and that over a page's former title."""
    pages = visible(snapshot.campaign, viewer)
    former = versions_for(viewer).filter(page__in=pages).order_by("at").values_list("title", "page")
    targets = [
        *((title, "page", key) for title, key in former),
        *((each.name, "character", each.id) for each in _characters(snapshot, viewer)),
        *((title, "page", key) for title, key in pages.values_list("title", "id")),
    ]
    found = {markup.folded(title): (route, key) for title, route, key in targets}
    return {title: reverse(route, args=[key]) for title, (route, key) in found.items()}


def linkable(snapshot: Snapshot, viewer: Viewer) -> list[str]:
    """The titles and names that the editor offers to link to."""
    titles = visible(snapshot.campaign, viewer).values_list("title", flat=True)
    known = [*titles, *(each.name for each in _characters(snapshot, viewer))]
    return sorted({each for each in known if markup.LINK.fullmatch(f"[[{each}]]") and "|" not in each})


def _image_address(campaign_id: str, image_id: str) -> str:
    return reverse("journal_image", args=[campaign_id, image_id])


def html(snapshot: Snapshot, viewer: Viewer, body: str) -> SafeString:
    links = snapshot.once(("links", viewer), lambda: _links(snapshot, viewer)) if "[[" in body else {}
    return markup.render(body, links, partial(_image_address, snapshot.campaign.id))


def may_see_image(campaign: Campaign, viewer: Viewer, image_id: str) -> bool:
    return viewer.gm or visible(campaign, viewer).filter(public_body__contains=f"image:{image_id})").exists()


def handout(snapshot: Snapshot) -> tuple[Page, SafeString] | None:
    """What is being shown to the table. It is drawn for nobody in particular, since a GM's screen may be in view."""
    anyone = Viewer()
    key = snapshot.campaign.handout
    page = visible(snapshot.campaign, anyone).filter(id=key).first() if key else None
    return (page, html(snapshot, anyone, page.public_body)) if page else None
