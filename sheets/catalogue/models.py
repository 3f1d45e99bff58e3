"""Declares how the entries of a catalogue are stored."""

from typing import ClassVar

from core.models import Record
from core.storage.kinds import Kind, KindManager
from rules.core.game import Game
from rules.core.parts.catalogue import CatalogueEntry

KIND = "ware"
COLLECTION = "wares"


def _entry_type(game: Game) -> type[CatalogueEntry]:
    if game.catalogue is None:
        return CatalogueEntry
    return game.catalogue.entry_type


class Ware(Record):
    """Stores one entry. Only a search or a purchase reads it, so a large catalogue does not slow the table."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(KIND, CatalogueEntry, in_game=_entry_type, collection=lambda entry: COLLECTION)
    )

    class Meta:
        proxy = True
