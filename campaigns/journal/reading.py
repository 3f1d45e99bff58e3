"""Reads the journal as one viewer may see it.

A page is stored twice: `body` is the whole text, and `public_body` is the text without the GM's passages. A player
reads the second, with the secret titles of its links masked. `Viewer()` stands for anyone at the table, and so sees
only what is open to all.
"""

from functools import lru_cache, partial
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from accounts.keys import digest
from campaigns.journal import link_titles, markup
from campaigns.journal.schemas import PageSummary, PageView, VersionView
from campaigns.models import Page, PageVersion
from core.markup import links, passages
from core.models import Campaign
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.stage.state import GroupStage
from rules.errors import MissingError

VERSIONS_AT_A_TIME = 20
VERSION_DIGEST_LENGTH = 12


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
    pages = Page.objects.filter(campaign=campaign, archived=archived, binned=None)
    if viewer.gm:
        return pages.order_by("-changed")

    may_read = Q(visibility="table")
    if archived:
        # In the archive, a player sees only the pages that they wrote.
        pages = pages.filter(author=viewer.id or "")
    elif viewer.id:
        may_read |= Q(readers__contains=viewer.id)
    # `changed` would tell a player when a secret passage was edited.
    return pages.filter(may_read).order_by("-public_changed")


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


def _known_characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    snapshot = snapshot.seen_by(viewer)
    characters = [*snapshot.collection("npcs"), *snapshot.collection("party")]
    return viewer.known_among(characters)


@once_a_revision
def link_addresses(snapshot: Snapshot, viewer: Viewer) -> dict[str, str]:
    """Returns the address of each page and character that the viewer's links can lead to, by its folded title."""
    pages = visible_pages(snapshot.campaign, viewer)
    versions = _visible_versions(viewer).filter(page__in=pages).order_by("at")

    # Each target is the name of a URL and an id. A later one replaces an earlier one of the same title, so a page's
    # present title wins over a character's name, and that wins over a page's former title.
    targets: dict[str, tuple[str, str]] = {}
    for title, page_id in versions.values_list("title", "page"):
        targets[links.fold_title(title)] = ("page", page_id)
    for character in _known_characters(snapshot, viewer):
        targets[links.fold_title(character.name)] = ("character", character.id)
    for title, page_id in pages.values_list("title", "id"):
        targets[links.fold_title(title)] = ("page", page_id)

    addresses = {}
    for title, (url_name, target_id) in targets.items():
        addresses[title] = reverse(url_name, args=[target_id])
    return addresses


def titles_for(snapshot: Snapshot, viewer: Viewer) -> links.Titles:
    """Returns the titles that the viewer may learn from a link."""
    snapshot = snapshot.seen_by(viewer)
    return links.Titles(linked=link_addresses(snapshot, viewer), named=link_titles.OpenNames(snapshot, viewer))


def linkable_titles(snapshot: Snapshot, viewer: Viewer) -> list[str]:
    """Returns the titles and names that the editor offers to link to, in order."""
    titles = set(visible_pages(snapshot.campaign, viewer).values_list("title", flat=True))
    for character in _known_characters(snapshot, viewer):
        titles.add(character.name)

    linkable = []
    for title in sorted(titles):
        # A title that holds a bar or a bracket cannot be written in a link.
        if "|" not in title and links.LINK.fullmatch(f"[[{title}]]"):
            linkable.append(title)
    return linkable


def blanked_titles(snapshot: Snapshot, page: Page) -> list[str]:
    """Returns the titles of the links on a page that its players see as blanks, for the GM to be told."""
    players_read_it = page.visibility == "table" or bool(page.readers)
    if not players_read_it or "[[" not in page.public_body:
        return []

    titles = titles_for(snapshot, Viewer())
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
    return links.mask(public_text, titles_for(snapshot, viewer))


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
    )


def page_summaries(pages: QuerySet[Page], viewer: Viewer, most: int | None = None) -> list[PageSummary]:
    """Returns the summaries of the first `most` pages, or of all of them, without loading their texts."""
    pages = pages.defer("body", "public_body")
    return [page_summary(page, viewer) for page in pages[:most]]


def backlinks(campaign: Campaign, viewer: Viewer, *titles: str) -> list[PageSummary]:
    """Returns the pages that link to any of these titles, in a part of their text that the viewer may read."""
    folded_titles = {links.fold_title(title) for title in titles}
    field = body_field(viewer)
    pages_with_links = visible_pages(campaign, viewer).filter(**{f"{field}__contains": "[["})

    summaries = []
    for page in pages_with_links:
        linked_titles = links.linked_titles(getattr(page, field))
        if folded_titles & linked_titles:
            summaries.append(page_summary(page, viewer))
    return summaries


def page_view(campaign: Campaign, page: Page, viewer: Viewer, snapshot: Snapshot | None = None) -> PageView:
    """Returns a whole page as the viewer may read it, with the other pages that link to it."""
    # A link goes on leading to a page that has been renamed.
    former_titles = _visible_versions(viewer).filter(page=page).values_list("title", flat=True)
    linking_pages = backlinks(campaign, viewer, page.title, *former_titles)
    return PageView(
        **dict(page_summary(page, viewer)),
        body=body_for(page, viewer, snapshot),
        version=version_for(page, viewer, snapshot),
        editable=may_edit(page, viewer),
        readers=tuple(page.readers.split()) if viewer.gm else None,
        backlinks=tuple(summary for summary in linking_pages if summary.id != page.id),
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
def _render_cached(body: str, addresses: tuple[tuple[str, str], ...], campaign_id: str, language: str) -> SafeString:
    """Renders a text, and keeps the result: an open page or a handout is asked for at every change in its campaign.

    The HTML has words in the active language, so `language` is here to be part of the cache's key.
    """
    return markup.render(body, dict(addresses), partial(image_address, campaign_id))


def render_body(snapshot: Snapshot, viewer: Viewer, body: str) -> SafeString:
    """Returns the HTML of a text from which all that the viewer may not read has already been taken."""
    # Only the addresses that this text uses go into the cache's key, so a change to another page leaves it cached.
    used_addresses = []
    if "[[" in body:
        addresses = link_addresses(snapshot, viewer)
        for title in sorted(links.linked_titles(body)):
            if title in addresses:
                used_addresses.append((title, addresses[title]))
    return _render_cached(body, tuple(used_addresses), snapshot.campaign.id, get_language())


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
