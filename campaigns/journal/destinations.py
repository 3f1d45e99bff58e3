"""Works out where links lead for one reader. Only the pages that the index offers for those links are read.

A page's present title wins over a character's name, and that wins over a page's former title or alias. Of two pages
with one title, the one in fewer folders wins.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.urls import reverse

from campaigns.models import Page
from core.markup import headings, note_links
from core.markup.links import fold_title
from core.models import Campaign
from rules.characters import Viewer


class Destination(NamedTuple):
    """This is the page or the character that a link leads to."""

    url_name: str
    id: str
    title: str
    kind: str = ""
    heading: str = ""
    literal: bool = True
    """This is false if the link says more than a name, such as a folder or a heading."""

    @property
    def address(self) -> str:
        fragment = f"#{headings.anchor(self.heading)}" if self.heading else ""
        return reverse(self.url_name, args=[self.id]) + fragment


class _Name(NamedTuple):
    """This is one name of one page."""

    name: str
    is_present: bool
    folder: str
    is_open: bool
    """The reader may open the page, and know it by this name."""
    page: Destination

    def fits(self, path: str) -> bool:
        """Returns whether a link's path is this name, with none or more of the folders before it."""
        return path == self.name or ("/" in path and f"/{self.folder}/{self.name}".endswith(f"/{path}"))


def open_to(viewer: Viewer) -> Q:
    """Returns the condition for a page that the viewer may open, outside the archive."""
    in_use = Q(archived=False, binned=None)
    if viewer.gm:
        return in_use
    if viewer.id:
        return in_use & (Q(visibility="table") | Q(readers__contains=viewer.id))
    return in_use & Q(visibility="table")


def _names_by_key(campaign: Campaign, viewer: Viewer, keys: set[str]) -> dict[str, list[_Name]]:
    """Returns the names that have these keys. Those of one key are in the order in which they win."""
    # The campaign is named only on the index, or the database might go through all of its pages.
    pages = Page.objects.filter(names__campaign=campaign, names__key__in=keys)
    pages = pages.annotate(is_open=ExpressionWrapper(open_to(viewer), BooleanField()))
    pages = pages.order_by("changed" if viewer.gm else "public_changed")
    rows = pages.values_list("names__key", "names__title", "names__public", "is_open", "folder", "id", "title", "kind")

    names: dict[str, list[_Name]] = defaultdict(list)
    for key, name, is_public, is_open, folder, page_id, title, kind in rows:
        page = Destination("page", page_id, title, kind)
        may_follow = is_open and (is_public or viewer.gm)
        names[key].append(_Name(name, name == fold_title(title), fold_title(folder), may_follow, page))
    for same_key in names.values():
        same_key.sort(key=lambda each: (not each.is_present, bool(each.folder), each.folder.count("/")))
    return names


def _follow(title: str, names: list[_Name], characters: Mapping[str, Destination]) -> Destination | None:
    """Returns where one folded title leads, given the names that have its key."""
    readings = note_links.readings(title)
    # A page that has been moved is found by its name alone.
    readings += [note_links.Reading(path.rpartition("/")[2], heading) for path, heading in readings if "/" in path]

    for path, heading in readings:
        fitting = [name for name in names if name.fits(path)]
        best = next((name for name in fitting if name.is_open), None)
        if path in characters and not (best and best.is_present):
            return characters[path]._replace(literal=path == title)
        if best:
            return best.page._replace(heading=heading, literal=best.name == title)
        if fitting:
            # The link is to a page that this reader cannot open, and a looser reading would lead to the wrong one.
            return None
    return None


def find(
    campaign: Campaign, viewer: Viewer, titles: Collection[str], characters: Mapping[str, Destination]
) -> dict[str, Destination]:
    """Returns where each of these folded titles leads, if it does. The characters are given by their folded names."""
    keys = {title: note_links.key_of(title) for title in titles}
    names = _names_by_key(campaign, viewer, set(keys.values()))
    found = {}
    for title, key in keys.items():
        destination = _follow(title, names[key], characters)
        if destination:
            found[title] = destination
    return found
