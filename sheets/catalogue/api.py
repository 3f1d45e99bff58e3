"""The catalogue in the API. Buying is a character's command, `buy_entry`."""

from typing import Any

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
from rules.core.base import Frozen, View, merged
from rules.core.text import say
from sheets.catalogue import editing, packs, queries
from sheets.catalogue import paste as pasting
from sheets.catalogue.queries import Listed, Whole
from sheets.catalogue.shop import catalogue_of, seat_with_catalogue


class Entries(Listing[Listed]):
    count: int


class NewEntry(Frozen):
    entry: dict[str, Any] = Field(description="In the shape that `GET` gives one.")


class Read(View):
    entries: list[Listed]
    warnings: list[str] = []


class ReadFoes(View):
    foes: dict[str, dict[str, Any]] = Field(description="By their keys in the library.")
    warnings: list[str]


class Added(View):
    count: int


def _add(seat: Seat, body: dict[str, Any]) -> Response:
    if "entry" in body:
        ware = catalogue_of(seat.campaign).entry_type.model_validate(NewEntry.model_validate(body).entry)
        return reply(Read(entries=[queries.listed(seat, each) for each in editing.add(seat, [ware])]), 201)
    paste = pasting.EntryPaste.model_validate(body)
    reading = pasting.read_entries(seat, paste)
    wares = paste.chosen(reading) if paste.dry_run else editing.add(seat, paste.chosen(reading))
    warnings = [say(each, seat.viewer.language) for each in reading.warnings]
    return reply(
        Read(entries=[queries.listed(seat, each) for each in wares], warnings=warnings), 200 if paste.dry_run else 201
    )


@documented("list_catalogue", "GET", Entries, parameters=query_of(queries.Search))
@documented("stock_catalogue", "POST", Read, pasting.EntryPaste | NewEntry, 201)
@api_view(["GET", "POST"])
def entries(request: Request, campaign_id: str) -> Response:
    """The GM posts pasted `text`, or one `entry`. One that is there already is not added again."""
    seat = seat_with_catalogue(request, campaign_id)
    if request.method == "POST":
        return _add(seat.as_gm(), json_body(request))
    found = queries.search(seat, queries.Search.model_validate(request.query_params.dict()))
    following = (
        replace_query_param(request.build_absolute_uri(), "start", found.next_start) if found.next_start else None
    )
    return reply(Entries(results=found.results, count=found.count, next=following))


@documented("propose_entries", "POST", Read, pasting.EntryPaste | NewEntry, 201)
@api_view(["POST"])
def propose(request: Request, campaign_id: str) -> Response:
    """A player's, which only they and the GM see. The GM accepts one by patching its `proposed_by` to null."""
    seat = seat_with_catalogue(request, campaign_id)
    return _add(seat.as_player(), json_body(request))


@documented("get_entry", "GET", Whole)
@documented("edit_entry", "PATCH", Whole, dict[str, Any], parameters=[IDEMPOTENCY_KEY])
@documented("remove_entry", "DELETE", Receipt, parameters=[IDEMPOTENCY_KEY])
@api_view(["GET", "PATCH", "DELETE"])
def entry(request: Request, campaign_id: str, ware_id: str) -> Response:
    """`PATCH` takes a JSON merge patch. Owners are offered the change, and keep what is removed."""
    seat = seat_in(request, campaign_id)
    if request.method == "DELETE":
        return reply(editing.remove(seat, ware_id, retry_of(request)))
    if request.method == "PATCH":
        editing.own_ware(seat, ware_id)
        patch = json_body(request)
        editing.change(seat, ware_id, lambda old: merged(old.model_dump(), patch), retry_of(request))
        seat = seat_in(request, campaign_id)
    return reply(queries.whole(seat, queries.find_ware(seat, ware_id)))


@documented("export_catalogue", "GET", "application/json")
@documented("import_catalogue", "POST", Added, UPLOAD)
@api_view(["GET", "POST"])
def pack(request: Request, campaign_id: str) -> HttpResponse:
    """The whole catalogue as a file, for the GM."""
    seat = seat_with_catalogue(request, campaign_id)
    if request.method == "POST":
        return reply(Added(count=len(packs.adopt(seat.as_gm(), uploaded(request)))))
    return packs.export(seat)


@documented("paste_foes", "POST", ReadFoes, pasting.Paste)
@api_view(["POST"])
def foes(request: Request, campaign_id: str) -> Response:
    """Reads stat blocks into the library of foes."""
    seat = seat_with_catalogue(request, campaign_id)
    seat.as_gm()
    paste = pasting.Paste.model_validate(json_body(request))
    reading = pasting.read_foes(seat, paste)
    if not paste.dry_run:
        pasting.add_foes(seat, paste.chosen(reading))
    found = {pasting.key_of(foe): foe.model_dump(mode="json", exclude_defaults=True) for foe in paste.chosen(reading)}
    return reply(ReadFoes(foes=found, warnings=[say(each, seat.viewer.language) for each in reading.warnings]))
