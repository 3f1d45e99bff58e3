"""Entries and foes from pasted text."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from core.seats import Seat
from core.storage import house_rules
from rules.core.parts.catalogue import CatalogueEntry, Reading
from rules.errors import InvalidError
from sheets.catalogue.shop import catalogue_of

LONGEST_PASTE = 100_000
"""In characters. As a form sends them, that many Chinese ones just fit in a request."""


class Paste(BaseModel):
    text: Annotated[str, Field(max_length=LONGEST_PASTE)]
    dry_run: bool = Field(False, description="Only says what would be read.")
    leave_out: tuple[int, ...] = Field((), max_length=LONGEST_PASTE, description="Places in that list, counted from 0.")

    def chosen(self, reading: Reading[Any]) -> list[Any]:
        left_out = set(self.leave_out)
        return [each for place, each in enumerate(reading.found) if place not in left_out]


class EntryPaste(Paste):
    secret: bool = False


def _something(reading: Reading[Any]) -> Reading[Any]:
    if not reading.found:
        raise InvalidError("nothing_pasted", field="text")
    return reading


def read_entries(seat: Seat, paste: EntryPaste) -> Reading[CatalogueEntry]:
    reading = _something(catalogue_of(seat.as_player().campaign).read(paste.text, seat.snapshot.ruleset))
    return Reading([ware.but(secret=paste.secret) for ware in reading.found], reading.warnings)


def read_foes(seat: Seat, paste: Paste) -> Reading[Any]:
    return _something(catalogue_of(seat.as_gm().campaign).read_foes(paste.text, seat.snapshot.ruleset))


def key_of(foe: Any) -> str:
    """By its content, so that a second paste adds nothing."""
    return f"pasted-{foe.fingerprint.hex()[:12]}"


def add_foes(seat: Seat, foes: list[Any]) -> None:
    def edit(rules: house_rules.Rules) -> house_rules.Rules:
        new = {key_of(foe): foe.model_dump(mode="json") for foe in foes if key_of(foe) not in rules["foes"]}
        return rules | {"foes": rules["foes"] | new}

    house_rules.change(seat, edit)
