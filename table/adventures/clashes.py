"""Gives a new name to whatever would arrive under one that the campaign has already, and has its links follow.

A `[[link]]` finds a page, a character, a scene or an encounter by its name, so those four share their names.
"""

import re
from collections.abc import Iterable

from campaigns.models import PageName
from core.markup import links
from core.storage.snapshot import Snapshot
from rules.core.base import LONGEST_LABEL


def numbered(name: str, number: int) -> str:
    """Returns a name with a number after it, cut so that the two still fit in a label."""
    suffix = f" ({number})"
    return name[: LONGEST_LABEL - len(suffix)].rstrip() + suffix


def linkable_names(snapshot: Snapshot) -> list[str]:
    """Returns every name that a link in the campaign leads to, or would again once its target left the archive."""
    page_names = PageName.objects.filter(campaign=snapshot.campaign, page__binned=None)
    names = list(page_names.values_list("title", flat=True))
    for collection in ("party", "npcs"):
        names += [character.name for character in snapshot.collection(collection)]
    names += [character.name for character in snapshot.collection("archive") if not character.extra]
    for collection in ("scenes", "old_scenes"):
        names += [scene.title for scene in snapshot.collection(collection)]
    names += [encounter.name for encounter in snapshot.collection("encounters")]
    return names


class Names:
    """Holds the name under which each thing arrives. Things that shared a name in the adventure still share one."""

    def __init__(self, arriving: Iterable[str], taken: Iterable[str]) -> None:
        arriving_by_fold = {links.fold_title(name): name for name in arriving}
        taken_folds = {links.fold_title(name) for name in taken}
        used_folds = taken_folds | arriving_by_fold.keys()
        self.renamed: dict[str, str] = {}
        """This gives the new name for each name that clashes."""
        self.new_by_fold: dict[str, str] = {}
        self._final_folds = set(arriving_by_fold) - taken_folds
        for fold, name in arriving_by_fold.items():
            if fold not in taken_folds:
                continue
            number = 2
            while links.fold_title(numbered(name, number)) in used_folds:
                number += 1
            new_name = numbered(name, number)
            used_folds.add(links.fold_title(new_name))
            self._final_folds.add(links.fold_title(new_name))
            self.renamed[name] = new_name
            self.new_by_fold[fold] = new_name

    def of(self, name: str) -> str:
        return self.new_by_fold.get(links.fold_title(name), name)

    def redirect(self, old_name: str, name: str) -> None:
        """Has the links to an old name lead to the thing that the adventure now calls `name`."""
        self.new_by_fold[links.fold_title(old_name)] = self.of(name)

    def clash_with(self, taken: Iterable[str]) -> bool:
        """Returns whether any of the names that were chosen is among these."""
        return any(links.fold_title(name) in self._final_folds for name in taken)

    def _follow_link(self, link: re.Match[str]) -> str:
        title = link["title"]
        new_title = self.of(title)
        if new_title == title:
            name, hash_sign, heading = title.partition("#")
            new_title = self.of(name) + hash_sign + heading
        # The old title is not added as a label, because players read a label even when its page is secret.
        return link[0].replace(title, new_title, 1)

    def follow(self, text: str) -> str:
        """Returns a text whose links lead to the same things under their new names."""
        if not self.new_by_fold:
            return text
        return links.LINK.sub(self._follow_link, text)
