from typing import Any

from django.http import HttpResponse
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.sessions import signed_in
from campaigns.membership.belongings import OwnCharacter, characters_at
from core.api.helpers import Listing, reply
from core.api.schema import IDEMPOTENCY_KEY, documented
from core.seats import seat_in
from core.storage import commands
from core.web.bodies import json_body, retry_of
from rules.core.base import Frozen, Key, Label, View
from rules.core.commands.characters import CreateCharacter
from sheets.queries import CharacterView, character_view
from sheets.vault import copies, offers, queries, vaults


class NewInVault(Frozen):
    system: Key
    name: Label
    sheet: dict[str, Any] = {}


class Bringing(Frozen):
    campaign: Key


class Brought(View):
    character: str
    differences: list[str] = Field(description="What the campaign's house rules make of it.")


class Kept(View):
    id: str


def _character(request: Request, key: str, status: int = 200) -> Response:
    seat = vaults.vault_with(request, key)
    return reply(character_view(seat.snapshot, key, seat.viewer), status)


@documented("list_vault", "GET", Listing[OwnCharacter])
@documented("create_in_vault", "POST", CharacterView, NewInVault, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def vault(request: Request) -> Response:
    """The caller's own characters. Each also takes every route under `characters/ID/`."""
    vaults.check_is_the_person(request)
    if request.method == "GET":
        return reply(Listing(results=characters_at(vaults.vaults(request))))
    wanted = NewInVault.model_validate(json_body(request))
    seat, command = (
        vaults.vault_of(signed_in(request), wanted.system),
        CreateCharacter(name=wanted.name, sheet=wanted.sheet),
    )
    return _character(request, commands.send(seat, [command], retry_of(request)).result["character"], 201)


@documented("get_from_vault", "GET", CharacterView)
@api_view(["GET"])
def character(request: Request, key: str) -> Response:
    return _character(request, key)


@documented("bring_character", "POST", Brought, Bringing, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def bring(request: Request, key: str) -> Response:
    """Puts a copy at a table of the same game."""
    seat = vaults.vault_with(request, key)
    table = seat_in(request, Bringing.model_validate(json_body(request)).campaign)
    return reply(Brought(**copies.bring(seat, key, table, retry_of(request))), 201)


@documented("keep_character", "POST", Kept, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def keep(request: Request, key: str) -> Response:
    """Saves it in the caller's vault: as the newest version of the one that it came from, or else as a new one."""
    return reply(Kept(id=offers.keep_for_caller(request, key, retry_of(request))))


@documented("list_offers", "GET", Listing[offers.OfferView])
@api_view(["GET"])
def offer_list(request: Request) -> Response:
    """The characters that the caller had at tables where they no longer play. Each can be kept for 30 days."""
    vaults.check_is_the_person(request)
    return reply(Listing(results=offers.waiting_for(signed_in(request))))


@documented("list_kept_versions", "GET", Listing[queries.VersionView])
@api_view(["GET"])
def versions(request: Request, key: str) -> Response:
    vaults.vault_with(request, key)
    return reply(Listing(results=queries.versions_of(key)))


@documented("get_kept_version", "GET", "application/json")
@documented("restore_kept_version", "POST", CharacterView)
@api_view(["GET", "POST"])
def version(request: Request, key: str, version_id: str) -> HttpResponse:
    """Gives an earlier version as a character's file, or makes it the newest."""
    seat = vaults.vault_with(request, key)
    if request.method == "GET":
        return HttpResponse(copies.find_version(key, version_id).file, content_type="application/json")
    copies.go_back(seat, key, version_id)
    return _character(request, key)
