"""Lists the edits that wait on the sheets of a campaign, from the library and from the catalogue alike."""

from dataclasses import dataclass, field

from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.parts.catalogue import CatalogueEntry, may_see
from rules.core.updates import offers
from rules.core.updates.state import Update


@dataclass
class Holders:
    """These characters have yet to answer the edit of one entry."""

    entry: str
    library: str | None
    edition: str
    characters: dict[str, Character] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [character.name for character in self.characters.values()]

    @property
    def has_npcs(self) -> bool:
        return any(character.npc for character in self.characters.values())


def waiting_for(snapshot: Snapshot, viewer: Viewer, character: Character) -> list[Update]:
    """Returns the edits to what a character holds. Only its player and the GM get any."""
    if not viewer.controls(character) or character.archived:
        return []
    catalogue = snapshot.game.catalogue
    owned_entries = snapshot.load(catalogue.owned(character), CatalogueEntry) if catalogue else {}
    visible_entries = {entry_id: entry for entry_id, entry in owned_entries.items() if may_see(viewer, entry)}
    return offers.updates_for(snapshot.game, snapshot.ruleset, character, visible_entries)


def holders_by_entry(snapshot: Snapshot, library: str | None, *catalogue_entries: CatalogueEntry) -> dict[str, Holders]:
    """Returns who is offered each entry of a library or, with None, each of the given entries. It is for the GM."""
    entries_by_id = {entry.id: entry for entry in catalogue_entries}
    by_entry: dict[str, Holders] = {}
    for character in snapshot.everyone():
        for update in offers.updates_for(snapshot.game, snapshot.ruleset, character, entries_by_id):
            if update.library == library:
                holders = by_entry.setdefault(update.entry, Holders(update.entry, library, update.edition))
                holders.characters[character.id] = character
    return by_entry
