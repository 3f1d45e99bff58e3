"""Finds all that the things which a GM has chosen for an adventure link to, so that it comes along."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from campaigns import sounds
from campaigns.journal import following
from core.markup import links
from rules.characters import GM
from rules.core.parts.catalogue import CatalogueEntry
from rules.errors import InvalidError
from table.adventures.arrivals import arrivals_in
from table.adventures.contents import ROUTE
from table.adventures.material import FILM, Material, texts_in


class _LinkFinder:
    """Finds the things that one thing names."""

    def __init__(self, material: Material) -> None:
        self.material = material
        self.ids_by_name: dict[str, list[str]] = defaultdict(list)
        for key, thing in material.things.items():
            # The journal knows best where a link to a page leads.
            if thing.sort != "page" and (thing.can_be_ticked or thing.sort == "entry"):
                for name in thing.names:
                    self.ids_by_name[links.fold_title(name)].append(key)

    def _named_in(self, text: str) -> Iterator[str]:
        if text not in (ROUTE, FILM):
            yield text
        for key in self.ids_by_name.get(links.fold_title(text), ()):
            if self.material.things[key].sort == "entry":
                yield key
        for title in links.linked_titles(text):
            yield from self.ids_by_name.get(title, ())
        for sound in sounds.named_in(text, self.material.sounds.values()):
            yield sound.id
        for destination in following.destinations_in(self.material.snapshot, GM, text).values():
            yield destination.id

    def named_by(self, key: str) -> set[str]:
        content = self.material.things[key].content
        if isinstance(content, CatalogueEntry):
            # Few of a large catalogue's entries are used, so each is turned into JSON only then.
            content = content.model_dump(mode="json")
        named_ids: set[str] = set()
        for text in set(texts_in(content)):
            named_ids.update(self._named_in(text))
        scene = self.material.prepared.scenes.get(key)
        if scene and scene.leads_to == ROUTE:
            named_ids.add(ROUTE)
        return named_ids & self.material.things.keys()


def _everything(material: Material) -> list[str]:
    """Returns the ids that a whole export starts from. Of the catalogue, it takes only what an adventure brought."""
    brought_ids: set[str] = set()
    for arrival in arrivals_in(material.snapshot):
        brought_ids.update(arrival.digests)
    other_catalogue_ids = material.prepared.catalogue.keys() - brought_ids

    keys = []
    for key, thing in material.things.items():
        if thing.can_be_ticked or (thing.sort == "entry" and key not in other_catalogue_ids):
            keys.append(key)
    return keys


def with_linked(material: Material, chosen_ids: Collection[str] | None) -> set[str]:
    """Returns the ids of the chosen things, and of all that they link to. None chooses everything.

    Raises InvalidError if one of the ids is not that of something prepared.
    """
    if chosen_ids is None:
        chosen_ids = _everything(material)
    if not material.things.keys() >= set(chosen_ids):
        raise InvalidError("not_prepared", field="only")
    finder = _LinkFinder(material)
    found_ids = set(chosen_ids)
    waiting_ids = list(found_ids)
    while waiting_ids:
        new_ids = finder.named_by(waiting_ids.pop()) - found_ids
        found_ids |= new_ids
        waiting_ids += new_ids
    return found_ids
