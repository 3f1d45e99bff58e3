"""These API endpoints work with the caller's own characters. In each route, `key` is a character's id."""

from typing import Any

from django.http import HttpResponse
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
    """Asks for a new character in the caller's vault for one game."""

    system: Key
    name: Label
    sheet: dict[str, Any] = {}


class Bringing(Frozen):
    """Names the campaign to bring a character to."""

    campaign: Key


class Kept(View):
    """Gives the id that a kept character has in the vault."""

    id: str


def _character_response(request: Request, character_id: str, status: int = 200) -> Response:
    """Answers with a vault's character. The vault is read afresh, so the answer shows any change just made."""
    seat = vaults.vault_holding(request, character_id)
    return reply(character_view(seat.snapshot, character_id, seat.viewer), status)


@documented("list_vault", "GET", Listing[OwnCharacter])
@documented("create_in_vault", "POST", CharacterView, NewInVault, 201, [IDEMPOTENCY_KEY])
@api_view(["GET", "POST"])
def vault(request: Request) -> Response:
    """Lists the caller's own characters, or creates one. Every route under `characters/ID/` works for them too."""
    vaults.check_may_reach_vaults(request)
    if request.method == "GET":
        return reply(Listing(results=characters_at(vaults.vault_seats(request))))
    new_character = NewInVault.model_validate(json_body(request))
    seat = vaults.get_or_create_vault(signed_in(request), new_character.system)
    command = CreateCharacter(name=new_character.name, sheet=new_character.sheet)
    receipt = commands.send(seat, [command], retry_of(request))
    return _character_response(request, receipt.result["character"], 201)


@documented("get_from_vault", "GET", CharacterView)
@api_view(["GET"])
def character(request: Request, key: str) -> Response:
    """Returns one of the caller's own characters."""
    return _character_response(request, key)


@documented("bring_character", "POST", copies.Brought, Bringing, 201, [IDEMPOTENCY_KEY])
@api_view(["POST"])
def bring(request: Request, key: str) -> Response:
    """Copies the character into a campaign of the same game."""
    vault_seat = vaults.vault_holding(request, key)
    bringing = Bringing.model_validate(json_body(request))
    campaign_seat = seat_in(request, bringing.campaign)
    return reply(copies.bring(vault_seat, key, campaign_seat, retry_of(request)), 201)


@documented("keep_character", "POST", Kept, parameters=[IDEMPOTENCY_KEY])
@api_view(["POST"])
def keep(request: Request, key: str) -> Response:
    """Saves the character in the caller's vault. If it came from there, it becomes its original's newest version."""
    kept_id = offers.keep_for_caller(request, key, retry_of(request))
    return reply(Kept(id=kept_id))


@documented("list_offers", "GET", Listing[offers.OfferView])
@api_view(["GET"])
def offer_list(request: Request) -> Response:
    """Lists the characters that the caller had where they no longer play. Each can be kept for 30 days."""
    vaults.check_may_reach_vaults(request)
    return reply(Listing(results=offers.waiting_for(signed_in(request))))


@documented("list_kept_versions", "GET", Listing[queries.VersionView])
@api_view(["GET"])
def versions(request: Request, key: str) -> Response:
    """Lists the character's earlier versions, the newest first."""
    vaults.vault_holding(request, key)  # This refuses anyone but the character's owner.
    return reply(Listing(results=queries.versions_of(key)))


@documented("get_kept_version", "GET", "application/json")
@documented("restore_kept_version", "POST", CharacterView)
@api_view(["GET", "POST"])
def version(request: Request, key: str, version_id: str) -> HttpResponse:
    """Returns an earlier version as a character's file. A POST makes that version the newest."""
    seat = vaults.vault_holding(request, key)
    if request.method == "GET":
        earlier_version = queries.find_version(key, version_id)
        return HttpResponse(earlier_version.file, content_type="application/json")
    copies.restore_version(seat, key, version_id)
    return _character_response(request, key)
