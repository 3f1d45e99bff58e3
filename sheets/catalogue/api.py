"""These are the API's endpoints for the catalogue. Buying is done with a character's command, `buy_entry`."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, UPLOAD, documented, query_of
from core.seats import Seat, seat_in
from core.storage.writes import Receipt
from core.web.bodies import json_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.core.base import Frozen, View, merged
from rules.core.text import say
from sheets.catalogue import editing, packs, pasting, queries
from sheets.catalogue.queries import ListedEntry, WholeEntry
from sheets.catalogue.shop import catalogue_of, seat_with_catalogue


class Entries(Listing[ListedEntry]):
    """This is one page of a search. `count` is the number of matches on all of its pages."""

    count: int


class NewEntry(Frozen):
    """This is one entry to add to the catalogue."""

    entry: dict[str, Any] = Field(description="It has the shape of the `entry` that `GET` returns.")


class ReadEntries(View):
    """These are the entries that were read from a request, with warnings about what was not understood."""

    entries: list[ListedEntry]
    warnings: list[str] = []


class ReadFoes(View):
    """These are the foes that were read from a pasted text, with warnings about what was not understood."""

    foes: dict[str, dict[str, Any]] = Field(description="Each foe is under the key that it has in the library.")
    warnings: list[str]


class Added(View):
    """This says how many entries an imported file held."""

    count: int


def _add_one_entry(seat: Seat, body: dict[str, Any]) -> Response:
    entry_type = catalogue_of(seat.campaign).entry_type
    new_entry = entry_type.model_validate(NewEntry.model_validate(body).entry)
    stored_entry = editing.add_entries(seat, [new_entry])[0]
    return reply(ReadEntries(entries=[queries.listed_entry(seat, stored_entry)]), 201)


def _add_pasted_entries(seat: Seat, body: dict[str, Any]) -> Response:
    """Adds the entries in a pasted text. A dry run only returns them."""
    paste = pasting.EntryPaste.model_validate(body)
    reading = pasting.read_entries(seat, paste)
    entries = paste.chosen(reading)
    status = 200
    if not paste.dry_run:
        entries = editing.add_entries(seat, entries)
        status = 201

    listed_entries = [queries.listed_entry(seat, entry) for entry in entries]
    warnings = [say(warning, seat.viewer.language) for warning in reading.warnings]
    return reply(ReadEntries(entries=listed_entries, warnings=warnings), status)


def _add(seat: Seat, body: dict[str, Any]) -> Response:
    if "entry" in body:
        return _add_one_entry(seat, body)
    return _add_pasted_entries(seat, body)


@slow
@documented("list_catalogue", "GET", Entries, parameters=query_of(queries.Search))
@documented("stock_catalogue", "POST", ReadEntries, pasting.EntryPaste | NewEntry, 201)
@api_view(["GET", "POST"])
def entry_list(request: Request, campaign_id: str) -> Response:
    """Searches the catalogue, or adds to it.

    The GM posts either pasted `text` or one `entry`. An entry that is there already is not added again.
    """
    seat = seat_with_catalogue(request, campaign_id)
    if request.method == "POST":
        return _add(seat.require_gm(), json_body(request))

    search = queries.Search.model_validate(request.query_params.dict())
    page = queries.run_search(seat, search)
    next_url = None
    if page.next_start:
        next_url = replace_query_param(request.build_absolute_uri(), "start", page.next_start)
    return reply(Entries(results=page.results, count=page.count, next=next_url))


@slow
@documented("propose_entries", "POST", ReadEntries, pasting.EntryPaste | NewEntry, 201)
@api_view(["POST"])
def propose(request: Request, campaign_id: str) -> Response:
    """Adds a player's proposals, which only they and the GM see.

    The GM accepts one by patching its `proposed_by` to null.
    """
    seat = seat_with_catalogue(request, campaign_id).require_player()
    return _add(seat, json_body(request))


@slow
@documented("get_entry", "GET", WholeEntry)
@documented("edit_entry", "PATCH", WholeEntry, dict[str, Any], parameters=[IDEMPOTENCY_KEY])
@documented("remove_entry", "DELETE", Receipt, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH", "DELETE"])
def entry_detail(request: Request, campaign_id: str, ware_id: str) -> Response:
    """Returns, changes or removes an entry. `PATCH` takes a JSON merge patch.

    Characters who own the entry are offered a change to it, and keep it if it is removed.
    """
    seat = seat_in(request, campaign_id)
    if request.method == "DELETE":
        return reply(editing.remove_entry(seat, ware_id, retry_of(request)))

    if request.method == "PATCH":
        # Someone who may not edit the entry is refused before their body is read.
        editing.editable_entry(seat, ware_id)
        patch = json_body(request)
        editing.change_entry(seat, ware_id, lambda old: merged(old.model_dump(), patch), retry_of(request))
        # The old seat would still show the entry as it was.
        seat = seat_in(request, campaign_id)

    entry = queries.find_entry(seat, ware_id)
    return reply(queries.whole_entry(seat, entry))


@takes_upload(settings.LARGEST_CATALOGUE, Pool.SLOW)
@slow
@documented("export_catalogue", "GET", "application/json")
@documented("import_catalogue", "POST", Added, UPLOAD)
@api_view(["GET", "POST"])
def pack(request: Request, campaign_id: str) -> HttpResponse:
    """Exports the whole catalogue as a file, or imports such a file. Only the GM may do either."""
    seat = seat_with_catalogue(request, campaign_id).require_gm()
    if request.method == "POST":
        entries = packs.import_pack(seat, uploaded(request))
        return reply(Added(count=len(entries)))
    return packs.export_pack(seat)


@slow
@documented("paste_foes", "POST", ReadFoes, pasting.Paste)
@api_view(["POST"])
def paste_foes(request: Request, campaign_id: str) -> Response:
    """Reads pasted stat blocks into the library of foes."""
    seat = seat_with_catalogue(request, campaign_id).require_gm()
    paste = pasting.Paste.model_validate(json_body(request))
    reading = pasting.read_foes(seat, paste)
    foes = paste.chosen(reading)
    if not paste.dry_run:
        pasting.add_foes(seat, foes)

    foes_by_key = {pasting.library_key(foe): foe.model_dump(mode="json", exclude_defaults=True) for foe in foes}
    warnings = [say(warning, seat.viewer.language) for warning in reading.warnings]
    return reply(ReadFoes(foes=foes_by_key, warnings=warnings))
