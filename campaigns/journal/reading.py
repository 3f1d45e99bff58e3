"""Reads the journal as one viewer may see it.

A page is stored twice: `body` is the whole text, and `public_body` is the text without the GM's passages. A player
reads the second, with the secret titles of its links masked. `Viewer()` stands for anyone at the table, and so sees
only what is open to all.
"""

from collections import Counter
from functools import lru_cache, partial
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from accounts.keys import digest
from campaigns.journal import destinations, embeds, following, markup
from campaigns.journal.schemas import PageSummary, PageView, VersionView
from campaigns.models import Page, PageLink, PageVersion
from core.markup import links, note_links, passages
from core.models import Campaign
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.stage.state import GroupStage
from rules.errors import MissingError

VERSIONS_AT_A_TIME = 20
VERSION_DIGEST_LENGTH = 12

Pairs = tuple[tuple[str, str], ...]


class HistoryPage(NamedTuple):
    """This is one part of a page's history, newest first."""

    versions: list[VersionView]
    next_skip: int | None
    """So many versions must be skipped to get the next part. It is None if there are no more."""


class ShownHandout(NamedTuple):
    """This is the page that is on every screen, with its rendered text."""

    page: Page
    html: SafeString
    shown_at: int
    """This is the revision that showed it."""


def visible_pages(campaign: Campaign, viewer: Viewer, archived: bool = False) -> QuerySet[Page]:
    """Returns the pages that the viewer may open, with the one that changed last at the top."""
    pages = Page.objects.filter(campaign=campaign)
    if not archived:
        pages = pages.filter(destinations.open_to(viewer))
    elif viewer.gm:
        pages = pages.filter(archived=True, binned=None)
    else:
        # In the archive, a player sees only the pages that they wrote.
        pages = pages.filter(archived=True, binned=None, visibility="table", author=viewer.id or "")
    # `changed` would tell a player when a secret passage was edited.
    return pages.order_by("-changed" if viewer.gm else "-public_changed")


def find_page(campaign: Campaign, page_id: str, viewer: Viewer) -> Page:
    """Returns a page, archived or not. Raises MissingError if there is none that the viewer may open."""
    pages = visible_pages(campaign, viewer) | visible_pages(campaign, viewer, archived=True)
    page = pages.filter(id=page_id).first()
    if page is None:
        raise MissingError
    return page


def may_edit(page: Page, viewer: Viewer) -> bool:
    """Returns whether the viewer may edit a page. A player may edit their own, while it is open to the table."""
    if viewer.gm:
        return True
    return viewer.plays and page.author_id == viewer.id and page.visibility == "table"


def may_see_image(campaign: Campaign, viewer: Viewer, image_id: str) -> bool:
    """Returns whether the viewer may fetch an image. A player may if it is in a text that they can read."""
    if viewer.gm:
        return True
    pages = visible_pages(campaign, viewer)
    return pages.filter(public_body__contains=f"image:{image_id})").exists()


def body_field(viewer: Viewer) -> str:
    """Returns the name of the field of `Page` that holds the viewer's text."""
    return "body" if viewer.gm else "public_body"


def _visible_versions(viewer: Viewer) -> QuerySet[PageVersion]:
    """Returns the versions of all pages, less those that a player may not know of."""
    if viewer.gm:
        return PageVersion.objects.all()
    return PageVersion.objects.filter(public=True)


def linkable_titles(snapshot: Snapshot, viewer: Viewer) -> list[str]:
    """Returns the titles and names that the editor offers to link to, in order. The GM's namesakes have folders."""
    pages = visible_pages(snapshot.campaign, viewer).values_list("folder", "title")
    uses = Counter(title for _, title in pages)
    titles = {character.name for character in following.known_characters(snapshot, viewer)}
    for folder, title in pages:
        needs_folder = viewer.gm and folder and uses[title] > 1
        titles.add(f"{folder}/{title}" if needs_folder else title)
    return sorted(filter(links.can_be_written, titles))


def blanked_titles(snapshot: Snapshot, page: Page) -> list[str]:
    """Returns the titles of the links on a page that its players see as blanks, for the GM to be told."""
    players_read_it = page.visibility == "table" or bool(page.readers)
    if not players_read_it or "[[" not in page.public_body:
        return []

    titles = following.titles_for(snapshot, Viewer(), page.public_body)
    blanked = []
    for link in links.LINK.finditer(page.public_body):
        title = link["title"]
        if title != links.BLANK and links.mask(link[0], titles) == links.BLANK_LINK:
            blanked.append(title)
    return list(dict.fromkeys(blanked))


def _mask_links(snapshot: Snapshot, viewer: Viewer, public_text: str) -> str:
    """Returns a text that has no passages, without the links' titles that the viewer may not know."""
    # A text with no links is spared the queries for the titles.
    if "[[" not in public_text:
        return public_text
    return links.mask(public_text, following.titles_for(snapshot, viewer, public_text))


def text_for(snapshot: Snapshot, viewer: Viewer, body: str) -> str:
    """Returns what the viewer may read of a text, such as an old version of a page."""
    if viewer.gm:
        return body
    return _mask_links(snapshot, viewer, passages.without_secrets(body))


def body_for(page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> str:
    """Returns what the viewer may read of a page's present text."""
    if viewer.gm:
        return page.body
    if snapshot is None:
        snapshot = Snapshot(page.campaign)
    return _mask_links(snapshot, viewer, page.public_body)


def version_for(page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> str:
    """Returns a string that changes whenever the title or the text that the viewer reads does.

    It is a digest, because a count would tell a player when a secret was edited.
    """
    body = body_for(page, viewer, snapshot)
    return digest(f"{page.title}\n{body}")[:VERSION_DIGEST_LENGTH]


def page_summary(page: Page, viewer: Viewer) -> PageSummary:
    return PageSummary(
        id=page.id,
        title=page.title,
        kind=page.kind,
        tags=tuple(page.tags.splitlines()),
        visibility=page.visibility,
        archived=page.archived,
        changed=page.changed if viewer.gm else page.public_changed,
        personal=bool(page.readers),
        folder=page.folder if viewer.gm else "",
    )


def page_summaries(pages: QuerySet[Page], viewer: Viewer, most: int | None = None) -> list[PageSummary]:
    """Returns the summaries of the first `most` pages, or of all of them, without loading their texts."""
    pages = pages.defer("body", "public_body")
    return [page_summary(page, viewer) for page in pages[:most]]


def _links_like(campaign: Campaign, viewer: Viewer, keys: set[str]) -> list[tuple[str, str]]:
    """Returns the links with these keys that the viewer may read, each as its folded title and the id of its page."""
    rows = PageLink.objects.filter(campaign=campaign, key__in=keys)
    if not viewer.gm:
        rows = rows.filter(public=True)
    return list(rows.values_list("title", "page"))


def _summaries_by_id(viewer: Viewer, page_ids: set[str]) -> list[PageSummary]:
    """Returns the summaries of those of these pages that the viewer may open, the latest first."""
    summaries = page_summaries(Page.objects.filter(destinations.open_to(viewer), id__in=page_ids), viewer)
    return sorted(summaries, key=lambda summary: (summary.changed, summary.id), reverse=True)


def backlinks(campaign: Campaign, viewer: Viewer, name: str) -> list[PageSummary]:
    """Returns the pages that link to a character's name, in a part of their text that the viewer may read."""
    page_ids = set()
    for title, page_id in _links_like(campaign, viewer, {note_links.key_of(name)}):
        if any(reading.path == links.fold_title(name) for reading in note_links.readings(title)):
            page_ids.add(page_id)
    return _summaries_by_id(viewer, page_ids)


def _pages_linking_to(campaign: Campaign, viewer: Viewer, page: Page) -> list[PageSummary]:
    """Returns the other pages that have a link which leads the viewer to this one."""
    if page.archived:
        # No link leads to the archive, so these are the links that would lead here again.
        return [summary for summary in backlinks(campaign, viewer, page.title) if summary.id != page.id]
    candidates = _links_like(campaign, viewer, set(page.names.values_list("key", flat=True)))
    found = destinations.find(campaign, viewer, {title for title, _ in candidates}, characters={})
    page_ids = {page_id for title, page_id in candidates if title in found and found[title].id == page.id}
    return _summaries_by_id(viewer, page_ids - {page.id})


def page_view(campaign: Campaign, page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> PageView:
    """Returns a whole page as the viewer may read it, with the other pages that link to it."""
    return PageView(
        **dict(page_summary(page, viewer)),
        body=body_for(page, viewer, snapshot),
        version=version_for(page, viewer, snapshot),
        editable=may_edit(page, viewer),
        readers=tuple(page.readers.split()) if viewer.gm else None,
        backlinks=tuple(_pages_linking_to(campaign, viewer, page)),
    )


def versions_of(page: Page, viewer: Viewer) -> QuerySet[PageVersion]:
    """Returns a page's versions, newest first.

    A player gets only those that changed what the table could read, since the GM last took some text back.
    """
    versions = _visible_versions(viewer).filter(page=page).order_by("-at")
    if viewer.gm:
        return versions
    return versions.filter(withdrawn=False)


def history_page(page: Page, viewer: Viewer, skip: int) -> HistoryPage:
    """Returns the part of a page's history that follows its `skip` newest versions."""
    next_skip = skip + VERSIONS_AT_A_TIME
    # One more is read than is shown, to learn whether there is a next part.
    versions = list(versions_of(page, viewer)[skip : next_skip + 1])

    snapshot = Snapshot(page.campaign)
    views = []
    for version in versions[:VERSIONS_AT_A_TIME]:
        view = VersionView(
            id=version.id,
            title=version.title,
            body=text_for(snapshot, viewer, version.body),
            author=version.author_name,
            at=version.at,
            secret=version.withdrawn or not version.public,
        )
        views.append(view)

    if len(versions) > VERSIONS_AT_A_TIME:
        return HistoryPage(views, next_skip)
    return HistoryPage(views, None)


def image_address(campaign_id: str, image_id: str) -> str:
    return reverse("journal_image", args=[campaign_id, image_id])


@lru_cache(maxsize=32)
def _render_cached(
    body: str, addresses: Pairs, embedded: Pairs, campaign_id: str, anchored: bool, language: str
) -> SafeString:
    """Renders a text, and keeps the result: an open page or a handout is asked for at every change in its campaign.

    The HTML has words in the active language, so `language` is here to be part of the cache's key.
    """
    return markup.render(body, dict(addresses), partial(image_address, campaign_id), dict(embedded), anchored)


def _embedded_texts(snapshot: Snapshot, viewer: Viewer, body: str) -> dict[str, str]:
    """Returns what the viewer may read of each page that a text embeds, by the embed's folded title."""
    titles = embeds.embedded_titles(body)
    found = following.destinations_of(snapshot, viewer, frozenset(titles))
    pages = Page.objects.in_bulk([destination.id for destination in found.values()])
    texts = {}
    for title in titles:
        if title in found and found[title].id in pages:
            text = body_for(pages[found[title].id], viewer, snapshot)
            texts[title] = embeds.part_to_embed(text, found[title].heading)
    return embeds.those_that_fit(texts)


def render_body(snapshot: Snapshot, viewer: Viewer, body: str, anchored: bool = False) -> SafeString:
    """Returns the HTML of a text from which all that the viewer may not read has already been taken.

    With `anchored`, its headings get ids for links to lead to. Only one text on a screen should have them.
    """
    embedded = _embedded_texts(snapshot, viewer, body)
    # Only what this text uses goes into the cache's key, so a change to another page leaves it cached.
    addresses = following.link_addresses(snapshot, viewer, "\n".join([body, *embedded.values()]))
    address_pairs = tuple(sorted(addresses.items()))
    return _render_cached(body, address_pairs, tuple(embedded.items()), snapshot.campaign.id, anchored, get_language())


def shown_handout(snapshot: Snapshot, viewer: Viewer) -> ShownHandout | None:
    """Returns the page that is being shown to the table, or since then to the viewer's group, if there is one.

    The GM gets it without secrets too, since the GM's screen may be in view of the players.
    """
    campaign = snapshot.campaign
    anyone = Viewer()
    candidates = [(campaign.handout_at, campaign.handout, anyone)]
    stage = snapshot.stage_in(viewer.group) if viewer.group else None
    if isinstance(stage, GroupStage) and stage.handout:
        candidates.insert(0 if stage.handout_at > campaign.handout_at else 1, (stage.handout_at, stage.handout, viewer))

    for shown_at, page_id, reader in candidates:
        page = visible_pages(campaign, reader).filter(id=page_id).first() if page_id else None
        if page:
            return ShownHandout(page, render_body(snapshot, anyone, body_for(page, anyone, snapshot)), shown_at)
    return None
