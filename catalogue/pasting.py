"""Entries and foes from pasted text."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from campaigns.house import rulebook
from campaigns.membership.seats import Seat
from catalogue.games import catalogue_of
from rules.catalogue import Reading, Ware
from rules.errors import InvalidError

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


def read_entries(seat: Seat, paste: EntryPaste) -> Reading[Ware]:
    reading = _something(catalogue_of(seat.as_player().campaign).read(paste.text, seat.snapshot.ruleset))
    return Reading([ware.but(secret=paste.secret) for ware in reading.found], reading.warnings)


def read_foes(seat: Seat, paste: Paste) -> Reading[Any]:
    return _something(catalogue_of(seat.as_gm().campaign).read_foes(paste.text, seat.snapshot.ruleset))


def key_of(foe: Any) -> str:
    """By its content, so that a second paste adds nothing."""
    return f"pasted-{foe.fingerprint.hex()[:12]}"


def add_foes(seat: Seat, foes: list[Any]) -> None:
    def edit(rules: rulebook.Rules) -> rulebook.Rules:
        new = {key_of(foe): foe.model_dump(mode="json") for foe in foes if key_of(foe) not in rules["foes"]}
        return rules | {"foes": rules["foes"] | new}

    rulebook.change(seat, edit)
