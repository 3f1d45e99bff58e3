"""Follows the links of a text for one viewer: where they lead, and how much of each the viewer may read."""

from campaigns.journal import destinations, link_index, link_titles
from campaigns.journal.destinations import Destination
from campaigns.models import Page
from core.markup import headings, links
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer


def known_characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    snapshot = snapshot.seen_by(viewer)
    characters = [*snapshot.collection("npcs"), *snapshot.collection("party")]
    return viewer.known_among(characters)


@once_a_revision
def destinations_of(snapshot: Snapshot, viewer: Viewer, titles: frozenset[str]) -> dict[str, Destination]:
    """Returns the page or the character that each of these folded titles leads the viewer to, if any."""
    if not titles:
        return {}
    characters = {}
    for character in known_characters(snapshot, viewer):
        characters[links.fold_title(character.name)] = Destination("character", character.id, character.name)
    return destinations.find(snapshot.campaign, viewer, titles, characters)


def destinations_in(snapshot: Snapshot, viewer: Viewer, text: str) -> dict[str, Destination]:
    """Returns where the links of a text lead the viewer, by their folded titles."""
    return destinations_of(snapshot, viewer, frozenset(links.linked_titles(text)))


def _own_headings(text: str) -> dict[str, str]:
    """Returns the address for each link such as `[[#Heading]]`, if the text has that heading."""
    wanted = {title: headings.anchor(title) for title in links.linked_titles(text) if title.startswith("#")}
    present = headings.anchors(text) if wanted else set()
    return {title: f"#{anchor}" for title, anchor in wanted.items() if anchor in present}


def link_addresses(snapshot: Snapshot, viewer: Viewer, text: str) -> dict[str, str]:
    """Returns the address of each link in a text that leads the viewer somewhere, by its folded title."""
    found = destinations_in(snapshot, viewer, text)
    return _own_headings(text) | {title: destination.address for title, destination in found.items()}


def _public_anchors(page_ids: set[str]) -> dict[str, set[str]]:
    texts = Page.objects.filter(id__in=page_ids).values_list("id", "public_body")
    return {page_id: headings.anchors(text) for page_id, text in texts}


@once_a_revision
def _safe_titles(snapshot: Snapshot, viewer: Viewer, titles: frozenset[str]) -> dict[str, links.SafeTitle]:
    """Returns a plainer title for each link that has a folder or a heading.

    Folders are the GM's, and so is a heading that is not in the page's public text.
    """
    found = destinations_of(snapshot, viewer, titles)
    telling = {title: destination for title, destination in found.items() if not destination.literal}
    if not telling:
        return {}
    plain_titles = frozenset(links.fold_title(destination.title) for destination in telling.values())
    by_name = destinations_of(snapshot, viewer, plain_titles)
    ids_with_headings = {destination.id for destination in telling.values() if destination.heading}
    anchors = _public_anchors(ids_with_headings)

    safe_titles = {}
    for title, destination in telling.items():
        is_public = destination.heading and headings.anchor(destination.heading) in anchors.get(destination.id, ())
        heading = f"#{destination.heading}" if is_public else ""
        name = destination.title
        namesake = by_name.get(links.fold_title(name))
        if namesake is None or namesake.id != destination.id or not links.can_be_written(name):
            name = link_index.name_by_id(destination.id)
        safe_titles[title] = links.SafeTitle(name + heading, words=destination.title + heading)
    return safe_titles


def titles_for(snapshot: Snapshot, viewer: Viewer, text: str) -> links.Titles:
    """Returns the titles that the viewer may learn from the links of a text."""
    snapshot = snapshot.seen_by(viewer)
    titles = frozenset(links.linked_titles(text))
    return links.Titles(
        linked={*destinations_of(snapshot, viewer, titles), *_own_headings(text)},
        named=link_titles.OpenNames(snapshot, viewer),
        safe=_safe_titles(snapshot, viewer, titles),
    )
