"""Reads entries and foes from pasted text. The game's own catalogue does the parsing."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field

from core.seats import Seat
from core.storage import house_rules
from rules.core.base import Frozen, Lenient
from rules.core.parts.catalogue import CatalogueEntry, Reading
from rules.errors import InvalidError
from sheets.catalogue.shop import catalogue_of

LONGEST_PASTE = 100_000
"""This is in characters. As a form sends them, that many Chinese ones just fit in a request."""

Item = TypeVar("Item")


class Paste(Lenient):
    """This is a pasted text, with what to do about the things that are read from it."""

    text: Annotated[str, Field(max_length=LONGEST_PASTE)]
    dry_run: bool = Field(False, description="A dry run only lists what would be read, and adds nothing.")
    leave_out: tuple[int, ...] = Field(
        (), max_length=LONGEST_PASTE, description="These places in a dry run's list are skipped. They count from 0."
    )

    def chosen(self, reading: Reading[Item]) -> list[Item]:
        """Returns what was read, without what the sender chose to leave out."""
        left_out = set(self.leave_out)
        return [item for position, item in enumerate(reading.found) if position not in left_out]


class EntryPaste(Paste):
    """This is a pasted text of entries, which the GM may add as secrets."""

    secret: bool = False


def _check_not_empty(reading: Reading[Item]) -> None:
    if not reading.found:
        raise InvalidError("nothing_pasted", field="text")


def read_entries(seat: Seat, paste: EntryPaste) -> Reading[CatalogueEntry]:
    """Returns the entries in a paste, and stores nothing. Raises `InvalidError` if it has none."""
    seat.require_player()  # This refuses a spectator.
    reading = catalogue_of(seat.campaign).read(paste.text, seat.snapshot.ruleset)
    _check_not_empty(reading)
    entries = [entry.but(secret=paste.secret) for entry in reading.found]
    return Reading(entries, reading.warnings)


def read_foes(seat: Seat, paste: Paste) -> Reading[Any]:
    """Returns the foes in a GM's paste, in the game's own type. Raises `InvalidError` if it has none."""
    seat.require_gm()
    reading = catalogue_of(seat.campaign).read_foes(paste.text, seat.snapshot.ruleset)
    _check_not_empty(reading)
    return reading


def library_key(foe: Frozen) -> str:
    """Returns a foe's key in the library. It comes from the foe's content, so a second paste adds nothing."""
    return f"pasted-{foe.fingerprint.hex()[:12]}"


def add_foes(seat: Seat, foes: Sequence[Frozen]) -> None:
    """Adds foes to the library in the campaign's house rules. One that is there already stays as it is."""

    def with_new_foes(rules: house_rules.Rules) -> house_rules.Rules:
        library = dict(rules["foes"])
        for foe in foes:
            key = library_key(foe)
            if key not in library:
                library[key] = foe.model_dump(mode="json")
        return rules | {"foes": library}

    house_rules.change(seat, with_new_foes)
