"""A catalogue as a file for another campaign."""

import json
from typing import IO, Annotated, Any, Literal

from django.http import HttpResponse
from pydantic import BaseModel, FailFast, Field, ValidationError

from core.models import Record
from core.seats import Seat
from core.storage import formats
from core.web.downloads import download
from core.web.problems import field_at_fault
from rules.core.base import Key
from rules.core.parts.catalogue import MOST_ENTRIES, CatalogueEntry
from rules.errors import InvalidError, TooLargeError
from sheets.catalogue import editing
from sheets.catalogue.models import SHELF
from sheets.catalogue.shop import catalogue_of

MOST_VALUES = 2_000_000
"""A value can be three bytes in the file and a hundred in memory."""


class Pack(BaseModel):
    kind: Literal["alpha-table catalogue"]
    format: int = Field(ge=1)
    system: Key
    entries: Annotated[list[dict[str, Any]], FailFast()]


def export(seat: Seat) -> HttpResponse:
    """Without proposals. An entry has a line to itself, so that two packs can be compared."""
    catalogue_of(seat.as_gm().campaign)
    stored = Record.objects.filter(campaign=seat.campaign, collection=SHELF).values_list("state", "format")
    entries = (formats.upgraded("ware", json.loads(state), format) for state, format in stored.iterator(100))
    lines = [
        json.dumps({name: value for name, value in entry.items() if name != "id"}, ensure_ascii=False)
        for entry in entries
        if not entry.get("proposed_by")
    ]
    head = json.dumps({"kind": "alpha-table catalogue", "format": formats.current(), "system": seat.campaign.system})
    text = f'{head[:-1]}, "entries": [\n' + ",\n".join(lines) + "\n]}\n"
    return download(text, f"{seat.campaign.name}.catalogue.json", "application/json")


def _pack(upload: IO[bytes]) -> Pack:
    content = upload.read()
    if content.count(b",") + 6 * (content.count(b"[") + content.count(b"{")) > MOST_VALUES:
        raise TooLargeError("too_many_values", field="file", most=f"{MOST_VALUES:,}")
    try:
        return Pack.model_validate(json.loads(content))
    except json.JSONDecodeError as error:
        raise InvalidError("bad_json", field="file", line=error.lineno) from None
    except (ValueError, RecursionError):
        raise InvalidError("not_a_catalogue", field="file") from None


def adopt(seat: Seat, upload: IO[bytes]) -> list[CatalogueEntry]:
    """Nothing is added unless every entry can be."""
    entry_type, pack = catalogue_of(seat.as_gm().campaign).entry_type, _pack(upload)
    formats.check_game(pack.system, seat.campaign.game)
    if len(pack.entries) > MOST_ENTRIES:
        raise TooLargeError("catalogue_full", field="file", most=f"{MOST_ENTRIES:,}")
    wares = []
    for number, entry in enumerate(pack.entries, 1):
        try:
            wares.append(entry_type.model_validate_json(json.dumps(formats.upgraded("ware", entry, pack.format))))
        except ValidationError as error:
            where = field_at_fault(error)
            raise InvalidError("bad_entry_in_pack", field="file", number=number, where=where) from None
    return editing.add(seat, wares)
