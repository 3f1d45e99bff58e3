"""Exports and imports packs. A pack is a catalogue as a JSON file, which another campaign can import."""

import json
from typing import IO, Annotated, Any, Literal

from django.http import HttpResponse
from pydantic import FailFast, Field, ValidationError

from core.models import Record
from core.seats import Seat
from core.storage import formats
from core.web.downloads import download
from core.web.json_size import check_json_size
from core.web.problems import field_at_fault
from rules.core.base import Key, Lenient
from rules.core.parts.catalogue import MOST_ENTRIES, CatalogueEntry
from rules.errors import InvalidError, TooLargeError
from sheets.catalogue import editing
from sheets.catalogue.models import COLLECTION, KIND
from sheets.catalogue.shop import catalogue_of

MOST_VALUES = 2_000_000
"""A file's size alone is too weak a limit, since a value can be three bytes in the file and a hundred in memory."""


class Pack(Lenient):
    """This is the content of a pack. Its entries are validated later, once they are upgraded from its format."""

    kind: Literal["alpha-table catalogue"]
    format: int = Field(ge=1)
    system: Key
    entries: Annotated[list[dict[str, Any]], FailFast()]


def _entry_lines(seat: Seat) -> list[str]:
    """Returns each entry as a line of JSON, without its id. Proposals are left out."""
    stored_entries = Record.objects.filter(campaign=seat.campaign, collection=COLLECTION)
    lines = []
    for state, format_version in stored_entries.values_list("state", "format").iterator(chunk_size=100):
        entry = formats.upgraded(KIND, json.loads(state), format_version)
        if not entry.get("proposed_by"):
            entry.pop("id", None)
            lines.append(json.dumps(entry, ensure_ascii=False))
    return lines


def export_pack(seat: Seat) -> HttpResponse:
    """Returns the catalogue as a download for the GM. Raises `MissingError` if the game has no catalogue."""
    seat.require_gm()
    catalogue_of(seat.campaign)

    # The file is put together by hand to give each entry a line to itself, so that two packs can be compared.
    header = {"kind": "alpha-table catalogue", "format": formats.current_version(), "system": seat.campaign.system}
    unclosed_header = json.dumps(header).removesuffix("}")
    entries = ",\n".join(_entry_lines(seat))
    text = unclosed_header + ', "entries": [\n' + entries + "\n]}\n"
    return download(text, f"{seat.campaign.name}.catalogue.json", "application/json")


def _read_pack(upload: IO[bytes]) -> Pack:
    content = upload.read()
    check_json_size(content, MOST_VALUES)
    try:
        return Pack.model_validate(json.loads(content))
    except json.JSONDecodeError as error:
        raise InvalidError("bad_json", field="file", line=error.lineno) from None
    except (ValueError, RecursionError):
        raise InvalidError("not_a_catalogue", field="file") from None


def import_pack(seat: Seat, upload: IO[bytes]) -> list[CatalogueEntry]:
    """Adds a pack's entries for the GM, and returns them as they are stored. None is added unless all can be."""
    seat.require_gm()
    entry_type = catalogue_of(seat.campaign).entry_type
    pack = _read_pack(upload)
    formats.check_game(pack.system, seat.campaign.game)
    if len(pack.entries) > MOST_ENTRIES:
        raise TooLargeError("catalogue_full", field="file", most=f"{MOST_ENTRIES:,}")

    entries = []
    for number, fields in enumerate(pack.entries, start=1):
        try:
            upgraded_fields = formats.upgraded(KIND, fields, pack.format)
            entries.append(entry_type.model_validate_json(json.dumps(upgraded_fields)))
        except ValidationError as error:
            where = field_at_fault(error)
            raise InvalidError("bad_entry_in_pack", field="file", number=number, where=where) from None
    return editing.add_entries(seat, entries)
