from typing import ClassVar

from campaigns.models import Record
from campaigns.storage.kinds import Declared, Kind
from rules import catalogue

SHELF = "wares"


class Ware(Record):
    """Only a search or a purchase reads one, so the size of a catalogue costs the table nothing."""

    objects: ClassVar[Declared] = Declared(
        Kind(
            "ware",
            catalogue.Ware,
            in_game=lambda game: game.catalogue.ware_type if game.catalogue else catalogue.Ware,
            shelf=lambda ware: SHELF,
        )
    )

    class Meta:
        proxy = True
