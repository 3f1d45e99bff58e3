from typing import ClassVar

from core.models import Record
from core.storage.kinds import Declared, Kind
from rules.core.parts import catalogue

SHELF = "wares"


class Ware(Record):
    """Only a search or a purchase reads one, so the size of a catalogue costs the table nothing."""

    objects: ClassVar[Declared] = Declared(
        Kind(
            "ware",
            catalogue.CatalogueEntry,
            in_game=lambda game: game.catalogue.entry_type if game.catalogue else catalogue.CatalogueEntry,
            collection=lambda ware: SHELF,
        )
    )

    class Meta:
        proxy = True
