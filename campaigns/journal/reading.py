"""The journal as one viewer may read it."""

from datetime import datetime
from functools import lru_cache, partial

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from pydantic import BaseModel, Field

from accounts.keys import digest
from campaigns.journal import link_titles, markup
from campaigns.models import Page, PageVersion
from core.markup import links, passages
from core.models import Campaign
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.errors import MissingError

VERSIONS_A_PAGE = 20


class PageSummary(View):
    id: str
    title: str
    kind: str
    tags: tuple[str, ...]
    visibility: str
    archived: bool
    changed: datetime
    personal: bool = Field(False, description="It is open to chosen players alone.")


class PageView(PageSummary):
    body: str = Field(
        description="Markdown. Only the GM gets the GM's passages, and the titles that secret links name."
    )
    version: str = Field(description="Send it back with an edit, and a clash gives 409.")
    editable: bool
    backlinks: tuple[PageSummary, ...]
    readers: tuple[str, ...] | None = Field(None, description="The chosen players' ids, for the GM.")


class HistoryQuery(BaseModel):
    skip: int = Field(0, ge=0, le=10**9, description="How many of the newest versions to pass over.")


class VersionView(View):
    id: str
    title: str
    body: str
    author: str
    at: datetime
    secret: bool = Field(False, description="The players' history does not have it.")


def visible(campaign: Campaign, viewer: Viewer, archived: bool = False) -> QuerySet[Page]:
    pages = Page.objects.filter(campaign=campaign, archived=archived, binned=None)
    if viewer.gm:
        return pages.order_by("-changed")
    pages = pages.filter(author=viewer.id or "") if archived else pages
    chosen = Q(readers__contains=viewer.id) if viewer.id and not archived else Q()
    return pages.filter(Q(visibility="table") | chosen).order_by("-public_changed")


def find(campaign: Campaign, page_id: str, viewer: Viewer) -> Page:
    page = (visible(campaign, viewer) | visible(campaign, viewer, archived=True)).filter(id=page_id).first()
    if page is None:
        raise MissingError
    return page


def body_field(viewer: Viewer) -> str:
    return "body" if viewer.gm else "public_body"


def known_titles(snapshot: Snapshot, viewer: Viewer) -> dict[str, str]:
    """All that the viewer's links can lead to, with the addresses."""
    return snapshot.once(("links", viewer), lambda: _links(snapshot, viewer))


def titles_for(snapshot: Snapshot, viewer: Viewer) -> links.Titles:
    linked = known_titles(snapshot, viewer)
    return links.Titles(linked, named=link_titles.OpenNames(snapshot, viewer))


def masked_for(snapshot: Snapshot, viewer: Viewer, public: str) -> str:
    """Returns a text that has no passages, without the links' titles that the viewer may not know."""
    return links.masked(public, titles_for(snapshot, viewer)) if "[[" in public else public


def text_for(snapshot: Snapshot, viewer: Viewer, body: str) -> str:
    """What the viewer may read of any version of a page."""
    return body if viewer.gm else masked_for(snapshot, viewer, passages.public(body))


def body_for(page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> str:
    if viewer.gm:
        return page.body
    return masked_for(snapshot or Snapshot(page.campaign), viewer, page.public_body)


def version_for(page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> str:
    """A digest and not a count, which would tell a player when a secret was edited."""
    return digest(f"{page.title}\n{body_for(page, viewer, snapshot)}")[:12]


def may_edit(page: Page, viewer: Viewer) -> bool:
    return viewer.gm or (viewer.plays and page.author_id == viewer.id and page.visibility == "table")


def summary(page: Page, viewer: Viewer) -> PageSummary:
    return PageSummary(
        id=page.id,
        title=page.title,
        kind=page.kind,
        tags=tuple(page.tags.splitlines()),
        visibility=page.visibility,
        archived=page.archived,
        changed=page.changed if viewer.gm else page.public_changed,
        personal=bool(page.readers),
    )


def summaries(pages: QuerySet[Page], viewer: Viewer, most: int | None = None) -> list[PageSummary]:
    return [summary(page, viewer) for page in pages.defer("body", "public_body")[:most]]


def versions_for(viewer: Viewer) -> QuerySet[PageVersion]:
    return PageVersion.objects.all() if viewer.gm else PageVersion.objects.filter(public=True)


def backlinks(campaign: Campaign, viewer: Viewer, *titles: str) -> list[PageSummary]:
    wanted, body = set(map(links.folded, titles)), body_field(viewer)
    linking = visible(campaign, viewer).filter(**{f"{body}__contains": "[["})
    return [summary(page, viewer) for page in linking if wanted & links.linked_titles(getattr(page, body))]


def page_view(campaign: Campaign, page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> PageView:
    titles = [page.title, *versions_for(viewer).filter(page=page).values_list("title", flat=True)]
    return PageView(
        **dict(summary(page, viewer)),
        body=body_for(page, viewer, snapshot),
        version=version_for(page, viewer, snapshot),
        editable=may_edit(page, viewer),
        readers=tuple(page.readers.split()) if viewer.gm else None,
        backlinks=tuple(each for each in backlinks(campaign, viewer, *titles) if each.id != page.id),
    )


def versions_of(page: Page, viewer: Viewer) -> QuerySet[PageVersion]:
    """Newest first. A player gets those that changed what the table could read, since text was last withdrawn."""
    versions = versions_for(viewer).filter(page=page).order_by("-at")
    return versions if viewer.gm else versions.filter(withdrawn=False)


def history(page: Page, viewer: Viewer, skip: int = 0, most: int | None = None) -> list[VersionView]:
    snapshot = Snapshot(page.campaign)
    return [
        VersionView(
            id=version.id,
            title=version.title,
            body=text_for(snapshot, viewer, version.body),
            author=version.author_name,
            at=version.at,
            secret=version.withdrawn or not version.public,
        )
        for version in versions_of(page, viewer)[skip:][:most]
    ]


def history_page(page: Page, viewer: Viewer, skip: int) -> tuple[list[VersionView], int | None]:
    """Some versions, and how many to skip for the next ones, if there are any."""
    found = history(page, viewer, skip, VERSIONS_A_PAGE + 1)
    return found[:VERSIONS_A_PAGE], skip + VERSIONS_A_PAGE if len(found) > VERSIONS_A_PAGE else None


def _characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    return [each for collection in ("npcs", "party") for each in snapshot.collection(collection) if viewer.knows(each)]


def _links(snapshot: Snapshot, viewer: Viewer) -> dict[str, str]:
    """Later entries win: a page's present title over a character's name, and that over a page's former title."""
    pages = visible(snapshot.campaign, viewer)
    former = versions_for(viewer).filter(page__in=pages).order_by("at").values_list("title", "page")
    targets = [
        *((title, "page", key) for title, key in former),
        *((each.name, "character", each.id) for each in _characters(snapshot, viewer)),
        *((title, "page", key) for title, key in pages.values_list("title", "id")),
    ]
    found = {links.folded(title): (route, key) for title, route, key in targets}
    return {title: reverse(route, args=[key]) for title, (route, key) in found.items()}


def linkable(snapshot: Snapshot, viewer: Viewer) -> list[str]:
    """The titles and names that the editor offers to link to."""
    titles = visible(snapshot.campaign, viewer).values_list("title", flat=True)
    known = [*titles, *(each.name for each in _characters(snapshot, viewer))]
    return sorted({each for each in known if links.LINK.fullmatch(f"[[{each}]]") and "|" not in each})


def blanked_titles(snapshot: Snapshot, page: Page) -> list[str]:
    """Returns the titles of the links on a page that its players see as blanks, for the GM to be told."""
    if "[[" not in page.public_body or (page.visibility != "table" and not page.readers):
        return []
    titles = titles_for(snapshot, Viewer())
    blanked = []
    for link in links.LINK.finditer(page.public_body):
        if link[1] != links.BLANK and links.masked(link[0], titles) == f"[[{links.BLANK}]]":
            blanked.append(link[1])
    return list(dict.fromkeys(blanked))


def image_address(campaign_id: str, image_id: str) -> str:
    return reverse("journal_image", args=[campaign_id, image_id])


@lru_cache(maxsize=32)
def _drawn(body: str, addresses: tuple[tuple[str, str], ...], campaign_id: str, language: str) -> SafeString:
    """An open page or a handout is asked for again at every change in its campaign."""
    return markup.render(body, dict(addresses), partial(image_address, campaign_id))


def html(snapshot: Snapshot, viewer: Viewer, body: str) -> SafeString:
    known = known_titles(snapshot, viewer) if "[[" in body else {}
    addresses = tuple((title, known[title]) for title in sorted(links.linked_titles(body) & known.keys()))
    return _drawn(body, addresses, snapshot.campaign.id, get_language())


def may_see_image(campaign: Campaign, viewer: Viewer, image_id: str) -> bool:
    return viewer.gm or visible(campaign, viewer).filter(public_body__contains=f"image:{image_id})").exists()


def handout(snapshot: Snapshot) -> tuple[Page, SafeString] | None:
    """What is being shown to the table. It is drawn for nobody in particular, since a GM's screen may be in view."""
    anyone = Viewer()
    key = snapshot.campaign.handout
    page = visible(snapshot.campaign, anyone).filter(id=key).first() if key else None
    return (page, html(snapshot, anyone, body_for(page, anyone, snapshot))) if page else None
